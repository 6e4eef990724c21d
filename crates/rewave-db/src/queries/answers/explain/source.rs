//! Where the code comes from, as `rewave-report` looks it up.

use rewave_codegen::Purpose;
use rewave_isa::Target;
use rewave_report::analysis::{
    Alloca, Origin, Places, Source, SpillCode, TextPosition, WorkgroupBound, places_in_image,
};

use crate::{
    database::Db,
    inputs::Item,
    model::{Location, Place},
    queries::{
        code::{callers::compiled, llc, native::info, recovered},
        source::{
            Producer, Scope, function_body, function_ir, function_target, parsed_function, producer,
        },
    },
};

impl Source for Scope<'_> {
    fn local_places(&self, function: Item) -> Places<'_> {
        let db = self.0;
        let positions = &parsed_function(db, function).positions;
        Places::new(self, function.text(db), positions)
    }

    fn start(&self, function: Item) -> TextPosition {
        let location = start(self.0, function);
        TextPosition { offset: location.offset, line: location.line }
    }

    fn origins(&self, function: Item) -> Option<Vec<Origin>> {
        let compiled = compiled(self.0, function_ir(self.0, function)?)?;
        let origins = compiled.origins.iter().map(|origin| {
            let cause = origin.cause();
            let spill_code = match cause.purpose {
                Purpose::Spill => Some(SpillCode::Store),
                Purpose::Reload => Some(SpillCode::Reload),
                Purpose::Program | Purpose::Frame => None,
            };
            Origin { offset: origin.offset(), value: cause.at, spill_code }
        });
        Some(origins.collect())
    }

    fn foreign_places(&self, function: Item) -> Vec<(u32, Place)> {
        let db = self.0;
        if producer(db) == Producer::Llc {
            let Some((image, span)) = llc::span(db, function) else { return Vec::new() };
            // llc's output is a text that the user never sees.
            return places_in_image(image, span, |_| None);
        }
        if let Some(generated) = &db.document().generated {
            let Some((image, span, origins)) = generated.place(function.name(db)) else {
                return Vec::new();
            };
            let mut places = places_in_image(image, span, |_| None);
            for source in places.iter_mut().flat_map(|(_, place)| &mut place.source) {
                source.line = origins.line(source.line);
            }
            return places;
        }
        let Some(import) = &db.document().import else { return Vec::new() };
        let Some(span) = import.span(function.name(db)) else { return Vec::new() };
        places_in_image(&import.images[span.image], span, |offset| Some(locate(db, offset)))
    }

    fn allocas(&self, function: Item) -> Vec<Alloca> {
        let Some(info) = info(self.0, function) else { return Vec::new() };
        // Another compiler may leave on the stack what ours moves to registers, and shares other bytes.
        let is_foreign = recovered(self.0, function).is_some();
        let promoted = if is_foreign { &*info.frame.promoted } else { &[] };
        let objects = info.frame.objects.iter().chain(promoted);
        let alloca = |object: &rewave_codegen::FrameObject| Alloca {
            value: object.alloca,
            bytes: object.size,
            host: object.host.filter(|_| !is_foreign),
        };
        objects.map(alloca).collect()
    }

    fn function_target(&self, function: Item) -> Option<Target> {
        function_target(self.0, function)
    }

    fn workgroup_bound(&self, function: Item) -> Option<WorkgroupBound> {
        let size = info(self.0, function)?.workgroup_size.1;
        let attributes = &function_body(self.0, function)?.attributes;
        Some(WorkgroupBound { size, is_default: !attributes.has("amdgpu-flat-work-group-size") })
    }
}

/// Where a function starts in the module's text. It stays equal while the text after that changes.
#[salsa::tracked(returns(copy))]
pub fn start(db: &dyn Db, function: Item) -> Location {
    let document = db.document();
    document.text.locate(document.start_of(function, function.name(db)).unwrap_or(0))
}

fn locate(db: &dyn Db, offset: usize) -> TextPosition {
    let location = db.document().text.locate(offset);
    TextPosition { offset: location.offset, line: location.line }
}
