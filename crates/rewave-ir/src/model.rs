//! The data model. Everything here compares by content and holds no source position.

/// Declares an enum whose variants are spelled as keywords in IR text.
macro_rules! keyword_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$vmeta:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($(#[$vmeta])* $variant,)* }

        impl $name {
            pub fn keyword(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }

            pub fn from_keyword(word: &str) -> Option<Self> {
                match word { $($text => Some(Self::$variant),)* _ => None }
            }
        }
    };
}

mod annotations;
mod attributes;
mod declaration;
mod function;
mod instruction;
pub(crate) mod intrinsic;
mod metadata;
mod operators;
mod symbol;
mod types;
mod value;

pub use self::{
    annotations::*, attributes::*, declaration::*, function::*, intrinsic::*, metadata::*,
    operators::*, symbol::*, types::*, value::*,
};
