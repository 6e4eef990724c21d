//! clang's flags, as far as rewave has to understand them.

mod device;
mod flag;
mod harmless;
mod needless;
mod response;

pub use self::flag::{SPIRV, is_source};
pub(crate) use self::{
    device::{Defaults, DeviceCommand},
    flag::{Flag, language},
    response::read,
};
