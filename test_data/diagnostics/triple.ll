; A module for another kind of processor is refused.
target triple = "x86_64-pc-linux"
