//! Makes global symbols of a relocatable object local, for any processor.

use object::{
    LittleEndian as Le,
    elf::{self, FileHeader64, Rela64, SectionHeader64, Sym64},
    pod::{self, Pod},
    read::elf::{FileHeader, SectionHeader, Sym},
};

/// `None` if it is not a 64-bit, little-endian object, or has a table of symbols' numbers that is not
/// known here.
pub fn localise(mut file: Vec<u8>, is_chosen: impl Fn(&str) -> bool) -> Option<Vec<u8>> {
    let header = FileHeader64::<Le>::parse(&*file).ok()?;
    let headers_start = header.e_shoff(Le) as usize;
    let sections = header.sections(header.endian().ok()?, &*file).ok()?;
    let table = sections.symbols(Le, &*file, elf::SHT_SYMTAB).ok()?;
    let table_index = table.section().0;
    let mut symbols = Vec::from_iter(table.symbols().iter().copied().enumerate());
    for (_, symbol) in &mut symbols {
        let name = str::from_utf8(table.symbol_name(Le, symbol).ok()?);
        if !symbol.is_undefined(Le) && name.is_ok_and(&is_chosen) {
            symbol.set_st_info(elf::STB_LOCAL, symbol.st_type());
            symbol.st_other = Default::default();
        }
    }
    let mut headers = Vec::from_iter(sections.iter().copied());

    // Local symbols must come first, so all that names a symbol by its number changes too.
    symbols.sort_by_key(|(_, symbol)| !symbol.is_local());
    let mut numbers = vec![0; symbols.len()];
    for (new, &(old, _)) in (0..).zip(&symbols) {
        numbers[old] = new;
    }
    let locals = symbols.partition_point(|(_, symbol)| symbol.is_local());
    headers[table_index].sh_info.set(Le, locals as u32);
    let sorted = Vec::from_iter(symbols.into_iter().map(|(_, symbol)| symbol));
    entries::<Sym64<Le>>(&mut file, &headers[table_index])?.copy_from_slice(&sorted);

    for header in headers.iter_mut().filter(|it| it.sh_link(Le) as usize == table_index) {
        match header.sh_type(Le) {
            elf::SHT_GROUP => header.sh_info.set(Le, *numbers.get(header.sh_info(Le) as usize)?),
            elf::SHT_RELA => {
                for relocation in entries::<Rela64<Le>>(&mut file, header)? {
                    let symbol = *numbers.get(relocation.r_sym(Le, false) as usize)?;
                    relocation.set_r_info(Le, false, symbol, relocation.r_type(Le, false));
                }
            }
            _ => return None,
        }
    }
    let headers = pod::bytes_of_slice(&headers);
    file.get_mut(headers_start..)?.get_mut(..headers.len())?.copy_from_slice(headers);
    Some(file)
}

fn entries<'a, T: Pod>(file: &'a mut [u8], section: &SectionHeader64<Le>) -> Option<&'a mut [T]> {
    let (start, size) = section.file_range(Le)?;
    pod::slice_from_all_bytes_mut(file.get_mut(start as usize..)?.get_mut(..size as usize)?).ok()
}
