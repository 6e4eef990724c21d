//! `rewave watch`: builds, then rebuilds on every save.

mod kept;
mod options;
mod session;
mod table;

use std::{collections::BTreeSet, env, process::ExitCode};

use anyhow::{Context, Result};

pub(crate) use self::options::Options;
use self::{
    kept::Kept,
    session::{Session, Side},
};
use crate::{changes::Changes, output::Output, usage::usage_error};

pub(crate) fn watch(options: &Options) -> Result<ExitCode> {
    if options.inputs().chain(&options.output).any(|path| path == "-") {
        return Err(usage_error("`watch` needs files, not `-`"));
    }
    if options.input.has_several_targets() {
        return Err(usage_error("`watch` takes one target"));
    }
    let outputs = options.outputs()?;
    let home = env::current_dir().context("the working folder is gone")?;
    let (mut changes, follower) = Changes::new();
    let mut sessions = Vec::new();
    for (index, path) in options.inputs().enumerate() {
        path.metadata().with_context(|| format!("cannot watch {path}"))?;
        let input = options.input.watching(path);
        let output =
            outputs.get(index).map(|it| Output::new(it, options.emit, &input)).transpose()?;
        let mut input =
            input.with_spirv(&options.spirv, output.as_ref().is_some_and(Output::is_spirv));
        output.as_ref().inspect(|output| output.prepare(&mut input));
        let kept = output.map(|output| Kept::new(output, options.folder()));
        sessions.push(Session::new(options, index, input, kept, follower.clone(), &home)?);
    }
    let mut due = BTreeSet::from_iter((0..sessions.len()).map(|index| (index, Side::Input)));
    loop {
        for (index, side) in due {
            sessions[index].update(side, &mut changes)?;
        }
        due = changes.wait();
    }
}
