//! clang's flags, as far as rewave has to understand them.

mod device;
mod flag;
mod harmless;
mod launched;
mod needless;
mod response;

pub(crate) use self::{
    device::{Defaults, DeviceCommand},
    flag::{Flag, language},
    response::read,
};
pub use self::{
    flag::{SPIRV, is_source},
    launched::{Unfamiliar, vet_arguments},
};
