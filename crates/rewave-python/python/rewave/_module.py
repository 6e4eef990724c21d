"""A module, and the ways to get one."""

import json
import os
import re
import threading
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict, TypeVar, cast

from typing_extensions import Unpack

from . import _native
from ._device import Device, LaunchOptions, Sizes
from ._kernel import Kernel, kernels_of
from ._result import Result
from .errors import CompileError, CompileWarning, Error, LaunchError

_Answer = TypeVar("_Answer")


class CompileOptions(TypedDict, total=False):
    """The keywords of `compile` and `load`, which are the command line's flags."""

    #: Who generates code from IR: rewave, which is the default, or your own llc or clang.
    engine: Literal["native", "llvm"]
    #: Flags for clang, which compiles a source file.
    clang_args: Sequence[str]
    #: The llc to run, and flags for it.
    llc: str | os.PathLike[str]
    llc_args: Sequence[str]
    #: With 0, the passes that only make the code better are skipped.
    opt_level: int
    #: How many threads compile. The default is all cores.
    jobs: int
    #: Whether to use the disk cache. It is on by default.
    cache: bool


_SINGLE_FLAGS = {"engine": "--engine=", "llc": "--llc=", "opt_level": "-O", "jobs": "--jobs="}
_REPEATED_FLAGS = {"clang_args": "--clang-arg=", "llc_args": "--llc-arg="}


def _flags(mcpu: str | None, options: CompileOptions) -> list[str]:
    flags = [] if mcpu is None else [f"--mcpu={mcpu}"]
    for name, value in options.items():
        if name in _SINGLE_FLAGS:
            flags.append(f"{_SINGLE_FLAGS[name]}{value}")
        elif name in _REPEATED_FLAGS:
            if not isinstance(value, list | tuple):
                raise Error(f"`{name}` must be a list of flags")
            flags.extend(f"{_REPEATED_FLAGS[name]}{flag}" for flag in value)
        elif name != "cache":
            raise Error(f"there is no option `{name}`")
    if not options.get("cache", True):
        flags.append("--no-cache")
    return flags


class Explanation(dict[str, Any]):
    """It has the keys of the JSON of `rewave why`, and prints as that command's text."""

    def __init__(self, fields: dict[str, Any], text: str) -> None:
        super().__init__(fields)
        self._text = text

    def __str__(self) -> str:
        return self._text


class Module:
    """Compiled code for one target. `compile` and `load` make one.

    It can be pickled, and used from several threads.
    """

    def __init__(self, name: str, flags: list[str], contents: tuple[str, bytes] | None) -> None:
        self._name = name
        self._flags = flags
        self._file = Path(name).absolute() if contents is None else None
        # It makes one step of a change and of the compilation that follows.
        self._lock = threading.RLock()
        self._answers: dict[str, Any] = {}
        self._document = _native.Document(name, flags)
        if contents is None:
            self._document.read()
        else:
            self._document.set(*contents)
        self._compile()

    def _compile(self) -> list[str]:
        has_errors, text, diagnostics = self._document.diagnostics()
        if has_errors:
            raise CompileError(text.rstrip(), json.loads(diagnostics))
        if text:
            warnings.warn(text.rstrip(), CompileWarning, stacklevel=4)
        return self._document.take_compiled()

    def _answer(self, name: str, ask: Callable[[_native.Document], _Answer]) -> _Answer:
        """Asks once between changes."""
        with self._lock:
            if name not in self._answers:
                self._answers[name] = ask(self._document)
            return cast(_Answer, self._answers[name])

    @property
    def code_object(self) -> bytes:
        """The loadable code object, as in a `.hsaco` file."""
        return self._answer("code object", _native.Document.code_object)

    @property
    def assembly(self) -> str:
        """The assembly that `rewave build -o FILE.s` writes."""
        return self._answer("assembly", _native.Document.assembly)

    @property
    def text(self) -> str:
        """The IR or assembly that it is compiled from. A binary has none."""
        return self._answer("text", _native.Document.text)

    @property
    def report(self) -> dict[str, Any]:
        """The JSON of `rewave report`."""
        return dict(json.loads(self._answer("report", _native.Document.report)))

    @property
    def kernels(self) -> list[str]:
        """The symbols of the kernels that can be launched."""
        return list(self._answer("kernels", self._load_kernels))

    def why(
        self, function: str, *, workgroup_size: int | None = None, dynamic_lds: int | None = None
    ) -> Explanation:
        """What limits a function's occupancy and what fills its scratch, in such a launch."""
        if workgroup_size is not None and not 1 <= workgroup_size < 2**32:
            raise Error(f"a workgroup cannot have {workgroup_size} work-items")
        if dynamic_lds is not None and not 0 <= dynamic_lds < 2**32:
            raise Error(f"a launch cannot add {dynamic_lds} bytes of LDS")
        with self._lock:
            fields, text = self._document.why(function, workgroup_size, dynamic_lds)
        return Explanation(json.loads(fields), text)

    def launch(
        self,
        kernel: str,
        grid: Sizes,
        workgroup: Sizes,
        args: Sequence[object] = (),
        **options: Unpack[LaunchOptions],
    ) -> Result:
        """Runs a kernel in the simulator, with fresh global variables.

        `grid` and `workgroup` count work-items. A pointer takes a NumPy array or anything with
        DLPack, which is changed in place; a list of them, for a table of pointers; or `None`.
        A value takes a number, a NumPy scalar, a ctypes object or bytes.
        """
        return Device().launch(self, kernel, grid, workgroup, args, **options)

    def set_text(self, text: str) -> list[str]:
        """Replaces the IR or assembly, and gives the functions that were compiled again.

        After an error, here and in the other edits of the text, the module has its old code.
        """
        return self._edit(lambda: self._document.set_text(text))

    def set_function(self, definition: str) -> list[str]:
        """Replaces or adds one function, given the IR of its `define`."""
        return self._edit(lambda: self._document.set_function(definition))

    def edit(self, old: str, new: str) -> list[str]:
        """Replaces `old`, which must be in the text exactly once."""

        def replace() -> None:
            text = self.text
            if text and text.count(old) != 1:
                raise Error(f"{old!r} is in the module {text.count(old)} times, not once")
            self._document.set_text(text.replace(old, new))

        return self._edit(replace)

    def reload(self) -> list[str]:
        """Reads the module's file again, and compiles only what has changed."""
        if self._file is None:
            raise Error("the module was not loaded from a file")
        if Path(self._name).absolute() != self._file:
            raise Error(f"the working directory has changed, so {self._name} is not {self._file}")
        with self._lock:
            self._change(self._document.read)
            return self._compile()

    def _change(self, change: Callable[[], None]) -> None:
        try:
            change()
        finally:
            # Ctrl-C is raised after the document has changed.
            self._answers.clear()

    def _edit(self, change: Callable[[], None]) -> list[str]:
        with self._lock:
            before = self.text
            self._change(change)
            try:
                return self._compile()
            except CompileError:
                self._document.set_text(before)
                self._document.diagnostics()
                self._document.take_compiled()
                raise

    def _program(self) -> _native.Program:
        return self._answer("program", _native.Document.program)

    def _load_kernels(self, document: _native.Document) -> dict[str, Kernel]:
        return kernels_of(document, self._program())

    def _kernel(self, name: str) -> Kernel:
        kernels = self._answer("kernels", self._load_kernels)
        if name in kernels:
            return kernels[name]
        # `why` knows the other ways to name a function, such as by its name in C++.
        try:
            symbol = self.why(name)["report"]["name"]
        except Error as error:
            raise LaunchError(str(error)) from None
        if symbol not in kernels:
            raise LaunchError(f"`{name}` is not a kernel")
        return kernels[symbol]

    def __reduce__(self) -> tuple[Any, ...]:
        with self._lock:
            target = self._document.target()
            contents = self._document.contents()
        # The target may have come from a file beside the input, which need not be there later.
        flags = [flag for flag in self._flags if not flag.startswith("--mcpu=")]
        return Module, (self._name, flags + _flags(target, {}), contents)

    def __repr__(self) -> str:
        return f"<Module {self._name}>"


def compile(text: str, mcpu: str | None = None, **options: Unpack[CompileOptions]) -> Module:
    """Compiles LLVM IR, or assembly that has an `.amdgcn_target` directive.

    `mcpu` is a target such as `gfx942`. The default is what the text names, or else gfx942.
    """
    if not isinstance(text, str):
        raise Error(f"`compile` takes text, not {type(text).__name__}; `load` takes a file")
    is_assembly = re.search(r"^[ \t]*\.amdgcn_target\b", text, re.MULTILINE)
    contents = ("assembly" if is_assembly else "ir", text.encode(errors="replace"))
    return Module("<string>", _flags(mcpu, options), contents)


def load(
    path: str | os.PathLike[str] | bytes, mcpu: str | None = None, **options: Unpack[CompileOptions]
) -> Module:
    """Loads any input of the command line, or the bytes of a binary.

    That is IR as text or bitcode, assembly, a code object, a library that embeds some, or a HIP,
    OpenCL or C file for your clang.
    """
    flags = _flags(mcpu, options)
    if isinstance(path, bytes):
        return Module("<bytes>", flags, ("binary", path))
    if not isinstance(path, str | os.PathLike):
        raise Error(f"`load` takes a path or bytes, not {type(path).__name__}")
    return Module(os.fspath(path), flags, None)
