//! One source file, from its text to what the database of its module takes.

use std::{
    num::NonZeroUsize,
    panic::{self, AssertUnwindSafe},
    sync::{Arc, atomic::AtomicU32},
};

use anyhow::{Result, anyhow, bail};
use camino::Utf8PathBuf;
use rewave_cache::Cache;
use rewave_isa::Target;
use rewave_tools::{
    Clang, Footprint, Interrupted, Product, Translation,
    jobs::{Jobserver, LINK_AFTERWARDS, Pipeline},
};
use salsa::Setter;

use crate::{
    built::{Built, Compiled, join},
    code::Code,
    generated::Generated,
    queries::{Database, Db, File, IsUnwanted, Services, assembly, cut, whole},
    scheduler::{Scheduler, Viewer},
    warnings::Front,
};

/// Compiles one source file, and keeps what makes the next time quicker.
pub struct Source {
    path: Utf8PathBuf,
    clang: Clang,
    db: Database,
    scheduler: Scheduler,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Goal {
    /// Optimised IR, for another back end.
    #[default]
    Ir,
    /// That with LLVM's code.
    Code,
    /// The same with LLVM's assembly as one text, for which the file is compiled whole.
    Assembly,
}

/// What one compilation is asked for.
#[derive(Clone, Default)]
pub struct Request<'a> {
    pub goal: Goal,
    /// The user's own, which may be any.
    pub flags: &'a [String],
    /// A target id, which overrides that of the flags.
    pub target: Option<&'a str>,
    /// An editor's buffer, to read in place of the file.
    pub unsaved: Option<&'a str>,
    /// Whether more compilations will follow, so that the headers are worth precompiling and following.
    pub is_repeated: bool,
    /// Whether it is for a code object, so that a call into missing device libraries is an error.
    pub must_load: bool,
    pub cache: Option<&'a Cache>,
    pub jobs: Option<NonZeroUsize>,
    /// Once it holds, the result is [`Interrupted`].
    pub is_unwanted: Option<IsUnwanted>,
    /// A line of the source, whose kernels come first.
    pub cursor: Option<&'a AtomicU32>,
    /// Is told of errors that are yet to be confirmed, and of the kernels that are ready while others are not.
    pub on_progress: Option<&'a (dyn Fn(Compiled) + Sync)>,
}

impl Request<'_> {
    fn translate(
        &self,
        clang: &mut Clang,
        product: Product,
        footprint: &mut Footprint,
    ) -> Result<Translation> {
        let is_unwanted = || self.is_unwanted.as_ref().is_some_and(|is_unwanted| is_unwanted());
        let on_likely_errors = |translation| {
            self.on_progress.inspect(|tell| tell(Compiled { translation, ..Compiled::default() }));
        };
        let request = rewave_tools::Request {
            flags: self.flags,
            target: self.target,
            unsaved: self.unsaved,
            is_repeated: self.is_repeated && product == Product::UnoptimisedIr,
            product,
            is_unwanted: Some(&is_unwanted),
            on_likely_errors: Some(&on_likely_errors),
        };
        clang.translate(request, footprint)
    }
}

impl Source {
    pub fn new(path: Utf8PathBuf) -> Self {
        let clang = Clang::new(path.clone());
        Source { path, clang, db: Database::default(), scheduler: Scheduler::default() }
    }

    /// Adds what it looks at to `footprint`, even if it fails.
    pub fn compile(
        &mut self,
        request: &Request<'_>,
        footprint: &mut Footprint,
    ) -> Result<Compiled> {
        let mut translation =
            request.translate(&mut self.clang, Product::UnoptimisedIr, footprint)?;
        let mut compiled = match translation.pipeline.take() {
            Some(pipeline) if let Some(ir) = translation.ir.take() => {
                let path = camino::absolute_utf8(&self.path)?;
                let unsaved = request.unsaved.map(|text| (path.as_path(), text));
                self.compile_ir(
                    ir,
                    pipeline,
                    Front { translation: &translation, unsaved },
                    request,
                )?
            }
            _ => Compiled { translation, ..Compiled::default() },
        };
        compiled.translation.check_libraries(&self.path, request.must_load)?;
        Ok(compiled)
    }

    fn compile_ir(
        &mut self,
        mut ir: String,
        pipeline: Pipeline,
        front: Front<'_>,
        request: &Request<'_>,
    ) -> Result<Compiled> {
        // The module's own diagnostics tell of a target that is not supported.
        let code_target =
            if request.goal == Goal::Ir { None } else { pipeline.target().parse().ok() };
        let lacks_printf = pipeline.leaves_printf_unlinked(&ir);
        // From a source, clang links either before the optimiser or after it, and after it nothing of
        // the libraries is inlined. That is worth it only for code that could not run otherwise.
        let mut flags = request.flags.to_vec();
        if lacks_printf && request.must_load {
            flags.extend(["-Xclang", LINK_AFTERWARDS].map(String::from));
        }
        let from_source = Request { flags: &flags, ..request.clone() };
        if code_target.is_some() && !pipeline.generates_the_same() {
            return self.compile_whole(&from_source, code_target);
        }
        let pipeline = if lacks_printf { pipeline.linking_printf(&mut ir) } else { pipeline };
        self.set_inputs(ir, pipeline, code_target);
        self.db.services =
            Services { cache: request.cache.cloned(), is_unwanted: request.is_unwanted.clone() };
        match panic::catch_unwind(AssertUnwindSafe(|| self.compile_parts(front, request))) {
            Ok(Some(compiled)) => Ok(compiled),
            // Only a run on the source gives a message its own words and place.
            Ok(None) => self.compile_whole(&from_source, code_target),
            Err(payload) if payload.is::<Interrupted>() => bail!(Interrupted),
            Err(payload) => panic::resume_unwind(payload),
        }
    }

    fn set_inputs(&mut self, ir: String, pipeline: Pipeline, code_target: Option<Target>) {
        let db = &mut self.db;
        let Some(file) = File::try_get(db) else {
            File::new(db, ir, pipeline, code_target);
            return;
        };
        if file.ir(db) != ir {
            file.set_ir(db).to(ir);
        }
        if *file.pipeline(db) != pipeline || file.code_target(db) != code_target {
            file.set_pipeline(db).to(pipeline);
            file.set_code_target(db).to(code_target);
            self.scheduler.forget();
        }
    }

    /// `None` if clang fails on one, or says something that cannot be placed.
    fn compile_parts(&self, front: Front<'_>, request: &Request<'_>) -> Option<Compiled> {
        let db = &self.db;
        if request.goal != Goal::Assembly
            && let Some(cut) = cut(db)
        {
            let show = |db: &dyn Db, ready: &[usize]| {
                if let Some(tell) = request.on_progress
                    && let Some(compiled) = join_some(db, front, ready)
                {
                    tell(Compiled { is_partial: true, ..compiled });
                }
            };
            let viewer = request.cursor.map(|cursor| Viewer { cursor, show: &show });
            self.scheduler.run(db, &Jobserver::with_threads(request.jobs), viewer);
            let parts = (0..cut.parts.len()).map(|position| Built::at(db, cut, position));
            let parts: Vec<_> = parts.collect::<Option<_>>()?;
            if parts.len() == 1 || parts.iter().all(|part| part.stands_alone(cut)) {
                return join(front, &parts);
            }
        }
        let mut compiled = Built::of(db, whole(db), Arc::default())?.into_whole(front)?;
        if request.goal == Goal::Assembly
            && let Some(code) = &mut compiled.code
        {
            code.assembly = Some(assembly(db, whole(db))?.text.clone());
        }
        Some(compiled)
    }

    /// Leaves all to clang, which runs once for the IR and once for any code.
    fn compile_whole(
        &self,
        request: &Request<'_>,
        code_target: Option<Target>,
    ) -> Result<Compiled> {
        let products =
            [Product::OptimisedIr].into_iter().chain(code_target.map(|_| Product::Assembly));
        let path = &self.path;
        let translate = |&product: &Product| {
            request.translate(&mut Clang::new(path.clone()), product, &mut Footprint::default())
        };
        let threads = Jobserver::with_threads(request.jobs);
        let mut results = threads.map(&Vec::from_iter(products), translate).into_iter();
        let optimised = results.next().expect("there is a result for each product")?;
        let Some((assembled, target)) = results.next().zip(code_target) else {
            return Ok(Compiled { translation: optimised, ..Compiled::default() });
        };
        // It has the messages of the code generator too.
        let mut translation = assembled?;
        let Some(assembly) = translation.ir.take() else {
            return Ok(Compiled { translation, ..Compiled::default() });
        };
        let code = Code::read(&assembly, target);
        let code = code.map_err(|error| anyhow!("clang's assembly for {path} {error}"))?;
        translation.ir = optimised.ir;
        Ok(Compiled {
            translation,
            code: Some(Generated::whole(code, assembly)),
            is_partial: false,
        })
    }
}

/// `None` if their figures might not last.
fn join_some(db: &dyn Db, front: Front<'_>, positions: &[usize]) -> Option<Compiled> {
    let cut = cut(db)?;
    let build = |&position: &usize| Built::at(db, cut, position).filter(|it| it.stands_alone(cut));
    let parts: Vec<_> = positions.iter().map(build).collect::<Option<_>>()?;
    join(front, &parts)
}
