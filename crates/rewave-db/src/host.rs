//! The side of the database that takes changes.

mod changes;
mod file;
mod scheduler;
mod snapshot;
#[cfg(test)]
mod tests;
mod threads;

use std::{collections::BTreeMap, ops::Range, sync::LazyLock};

use rewave_ir::split::{self, Key};
use rewave_object::image::Image;
use rewave_source::Generated;
use smol_str::SmolStr;

use self::file::File;
pub use self::snapshot::Snapshot;
use crate::{
    inputs::Import,
    model::{BadFunction, BadRange, BinaryError, Options, Target},
    text::Text,
};

/// Whether a file is one for [`Host::set_binary`], by its first bytes.
pub fn is_binary(bytes: &[u8]) -> bool {
    rewave_object::read::is_binary(bytes)
}

/// Names a file of a [`Host`]. The caller chooses the numbers, and keeps what paths they stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// Any number of files, and all that has been computed about them.
///
/// Each file is a module of its own, and is empty until it is given contents. A change to a file
/// cancels that file's snapshots and waits until they are dropped, so a thread must drop its own
/// before it makes one. Work on other files goes on.
pub struct Host {
    options: Options,
    files: BTreeMap<FileId, File>,
}

impl Host {
    /// A host with no files.
    pub fn new(options: Options) -> Self {
        Self { options, files: BTreeMap::new() }
    }

    fn file(&mut self, file: FileId) -> &mut File {
        self.files.entry(file).or_insert_with(|| File::new(&self.options))
    }

    /// The files that have been given contents or a target, and not removed, in order.
    pub fn files(&self) -> impl Iterator<Item = FileId> {
        self.files.keys().copied()
    }

    /// A file's text, which is empty for a binary.
    pub fn text(&self, file: FileId) -> &Text {
        static EMPTY: LazyLock<Text> = LazyLock::new(Text::default);
        self.files.get(&file).map_or(&EMPTY, File::text)
    }

    /// Replaces a file by LLVM IR. Only the part that differs is read again.
    ///
    /// Text over [`MAX_MODULE_BYTES`](crate::MAX_MODULE_BYTES) is dropped, with a diagnostic.
    pub fn set_text(&mut self, file: FileId, text: String) {
        self.file(file).set_text(text);
    }

    /// [`set_text`](Self::set_text) with any code that clang has made of the IR. No engine then runs.
    #[doc(hidden)]
    pub fn set_text_and_code(&mut self, file: FileId, text: String, code: Option<Generated>) {
        match code {
            Some(code) => self.file(file).set_text_and_code(text, code),
            None => self.set_text(file, text),
        }
    }

    /// Replaces a file by AMDGPU assembly. The whole text is read again, and only the functions
    /// that differ are analysed again.
    pub fn set_assembly(&mut self, file: FileId, text: String) {
        self.file(file).set_assembly(text);
    }

    /// Replaces a file by the code objects in a binary: a code object, a relocatable object, an
    /// offload bundle, or a program or library that embeds them. The file's target, as it
    /// is now, picks among several. After an error the file is as it was.
    pub fn set_binary(&mut self, file: FileId, bytes: &[u8]) -> Result<(), BinaryError> {
        let binary = Import::binary(bytes, self.target(file).map(Into::into))?;
        self.file(file).set_binary(binary);
        Ok(())
    }

    /// [`set_binary`](Self::set_binary) with code objects for one target that are read already.
    #[doc(hidden)]
    pub fn set_images(&mut self, file: FileId, images: Vec<Image>) -> Result<(), BinaryError> {
        let binary = Import::images(images)?;
        self.file(file).set_binary(binary);
        Ok(())
    }

    /// Replaces a range of bytes. In IR, an edit within the body that was last edited costs what that
    /// function and its callers do. Any other has each function checked, in a microsecond or two.
    /// Assembly is read again whole.
    pub fn edit(&mut self, file: FileId, range: Range<usize>, text: &str) -> Result<(), BadRange> {
        self.text(file).check(&range)?;
        self.file(file).edit(range, text);
        Ok(())
    }

    /// Takes the text of one `define`, and puts it in place of the symbol of that name, or else at
    /// the end of the file. It may use the module's types, attribute groups and metadata.
    pub fn set_function(&mut self, file: FileId, definition: &str) -> Result<(), BadFunction> {
        let (name, definition) =
            sole_definition(definition).ok_or(BadFunction::NotOneDefinition)?;
        self.file(file).set_symbol(&name, definition)
    }

    /// Forgets a file. Its memory is freed on another thread.
    pub fn remove(&mut self, file: FileId) {
        if let Some(mut file) = self.files.remove(&file) {
            file.cancel();
            // Without a thread the closure is dropped here, and the file with it.
            _ = std::thread::Builder::new().spawn(move || drop(file));
        }
    }

    /// Cancels a file's snapshots and waits for them, as a change does.
    pub fn cancel(&mut self, file: FileId) {
        self.files.get_mut(&file).map(File::cancel);
    }

    /// What a file is to be compiled for: its own target, or else that of the options.
    pub fn target(&self, file: FileId) -> Option<Target> {
        self.files.get(&file).and_then(File::own_target).or(self.options.target)
    }

    /// Gives a file a target in place of that of the options, or with `None` takes it away.
    pub fn set_target(&mut self, file: FileId, target: Option<Target>) {
        let file = self.files.entry(file).or_insert_with(|| File::new(&self.options));
        file.set_own_target(target, &self.options);
    }

    /// The options of every file.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Replaces the options, which is a change to every file. No IR is parsed again.
    pub fn set_options(&mut self, options: Options) {
        self.files.values_mut().for_each(|file| file.set_options(&options));
        self.options = options;
    }

    /// A view of a file as it is now.
    pub fn snapshot(&self, file: FileId) -> Snapshot {
        self.files.get(&file).map_or_else(|| File::new(&self.options).snapshot(), File::snapshot)
    }

    /// The functions of a file whose machine code was generated since the last call, sorted by name.
    pub fn take_compiled(&self, file: FileId) -> Vec<String> {
        self.files.get(&file).map(File::take_compiled).unwrap_or_default()
    }
}

/// The name of the one function that a text defines, and the text without what surrounds that.
fn sole_definition(text: &str) -> Option<(SmolStr, &str)> {
    if text.len() > rewave_ir::limits::MODULE_BYTES {
        return None;
    }
    let [item] = &split::split(text)[..] else { return None };
    match &item.key {
        Some(Key::Symbol(name)) if split::is_definition(item.text(text)) => {
            Some((name.clone(), item.text(text)))
        }
        _ => None,
    }
}
