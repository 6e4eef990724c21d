//! NumPy's `.npy` format.

use ndarray_npy::npy::header::{Header, Layout};
use py_literal::Value;

use super::{ElementType, Elements};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy itself reads no header of more than 10,000 bytes.
pub(super) const MAX_HEADER_BYTES: usize = 1 << 14;

/// The types that NumPy has, by its codes. A boolean is a byte.
const DTYPES: [(&str, ElementType); 12] = [
    ("i1", ElementType::I8),
    ("u1", ElementType::U8),
    ("i2", ElementType::I16),
    ("u2", ElementType::U16),
    ("i4", ElementType::I32),
    ("u4", ElementType::U32),
    ("i8", ElementType::I64),
    ("u8", ElementType::U64),
    ("f2", ElementType::F16),
    ("f4", ElementType::F32),
    ("f8", ElementType::F64),
    ("b1", ElementType::U8),
];

fn numpy_code(ty: ElementType) -> Option<&'static str> {
    DTYPES.iter().find(|(_, known)| *known == ty).map(|(code, _)| *code)
}

/// The elements and their shape. `wanted` is the type that the launch names.
pub(super) fn decode(
    mut bytes: Vec<u8>,
    wanted: Option<ElementType>,
) -> Result<(Elements, Vec<usize>), String> {
    let (Header { type_descriptor, layout, shape }, header_bytes) = header(&bytes)?;
    let dtype = type_descriptor.as_string().ok_or(STRUCTURED)?;
    let ty = element_type(dtype, wanted)?;
    if layout.is_fortran() && shape.iter().filter(|&&size| size > 1).count() > 1 {
        return Err(
            "the array is in Fortran order: save `numpy.ascontiguousarray(a)` for a kernel \
                    that reads it by rows, or `a.T` for one that reads it by columns"
                .to_owned(),
        );
    }
    bytes.drain(..header_bytes);
    let size = shape.iter().try_fold(ty.size(), |bytes, &count| bytes.checked_mul(count));
    if size != Some(bytes.len()) {
        return Err(format!("its {} bytes of data are no {shape:?} array of {ty}", bytes.len()));
    }
    if dtype.starts_with('>') {
        bytes.chunks_exact_mut(ty.size()).for_each(<[u8]>::reverse);
    }
    Ok((Elements { ty, bytes }, shape))
}

const STRUCTURED: &str = "the array has fields: save its bytes, as `a.view(numpy.uint8)`";

/// Also gives its length.
fn header(file: &[u8]) -> Result<(Header, usize), String> {
    if !file.starts_with(MAGIC) {
        return Err("it is no .npy file".to_owned());
    }
    // Bytes 8 on hold the header's length, in two bytes for version 1 and in four after it.
    let text_start = if file.get(MAGIC.len()) == Some(&1) { 10 } else { 12 };
    let length = file.get(8..text_start).map(crate::bytes::little_endian);
    let end = length.map(|length| text_start + length as usize);
    let whole = end.filter(|&end| end <= MAX_HEADER_BYTES).and_then(|end| file.get(..end));
    let whole = whole.ok_or("its header is cut short or too long")?;
    // The parser's time doubles with each level of brackets, and a plain array has only `{(`.
    if whole[text_start..].iter().filter(|byte| b"([{".contains(byte)).count() > 3 {
        return Err(STRUCTURED.to_owned());
    }
    let header = Header::from_reader(&mut &*whole);
    Ok((header.map_err(|_| "its header is damaged")?, whole.len()))
}

fn element_type(dtype: &str, wanted: Option<ElementType>) -> Result<ElementType, String> {
    let code = dtype.trim_start_matches(['<', '>', '|', '=']);
    let own = DTYPES.iter().find(|(known, _)| *known == code).map(|(_, ty)| *ty);
    // NumPy lacks bf16 and the 8-bit floats. ml_dtypes saves them as `V2`, `V1` and `f1`, and other
    // programs as unsigned integers.
    let holds_bits_of = |ty: ElementType| match code {
        "V1" | "u1" => ty.size() == 1,
        "V2" | "u2" => ty.size() == 2,
        "f1" => ty == ElementType::F8E5M2,
        _ => false,
    };
    match (own, wanted) {
        (_, Some(ty)) if numpy_code(ty).is_none() && holds_bits_of(ty) => Ok(ty),
        (Some(own), Some(ty)) if own != ty => Err(format!("it holds {own}, not {ty}")),
        (Some(own), _) => Ok(own),
        (None, Some(ty)) => Err(format!("it holds NumPy's {dtype:?}, not {ty}")),
        (None, None) if matches!(code, "V1" | "V2" | "f1") => Err(format!(
            "NumPy's {dtype:?} does not tell what it holds: give the argument a `type`"
        )),
        (None, None) => Err(format!("NumPy's {dtype:?} is no type of a buffer")),
    }
}

/// Without a shape, the array has one dimension.
pub(super) fn encode(elements: &Elements, shape: Option<Vec<usize>>) -> Vec<u8> {
    let Elements { ty, bytes } = elements;
    let dtype = match numpy_code(*ty) {
        Some(code) => format!("<{code}"),
        None => format!("<V{}", ty.size()),
    };
    let header = Header {
        type_descriptor: Value::String(dtype),
        layout: Layout::Standard,
        shape: shape.unwrap_or_else(|| vec![bytes.len() / ty.size()]),
    };
    let mut file = header.to_bytes().expect("a shape that was read fits a header");
    file.extend_from_slice(bytes);
    file
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::launch::ElementType::*;

    fn file(dtype: &str, is_fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
        let text =
            format!("{{'descr': {dtype}, 'fortran_order': {is_fortran}, 'shape': {shape}, }}\n");
        [MAGIC, &[1, 0], &(text.len() as u16).to_le_bytes(), text.as_bytes(), data].concat()
    }

    #[test]
    fn elements_come_out_little_endian() {
        for (dtype, order, shape, wanted, ty, bytes) in [
            ("'<i2'", "False", "(2,)", None, I16, [1, 2, 3, 4]),
            ("'>i2'", "False", "(2, 1)", Some(I16), I16, [2, 1, 4, 3]),
            ("'>f4'", "False", "()", None, F32, [4, 3, 2, 1]),
            ("'|b1'", "True", "(1, 4)", None, U8, [1, 2, 3, 4]),
            ("'<V2'", "False", "(2,)", Some(BF16), BF16, [1, 2, 3, 4]),
            ("'|u1'", "False", "(2, 2)", Some(F8E4M3FNUZ), F8E4M3FNUZ, [1, 2, 3, 4]),
            ("'<f1'", "False", "(4,)", Some(F8E5M2), F8E5M2, [1, 2, 3, 4]),
        ] {
            let (elements, _) = decode(file(dtype, order, shape, &[1, 2, 3, 4]), wanted).unwrap();
            assert_eq!(elements, Elements { ty, bytes: bytes.into() }, "{dtype}");
        }
    }

    #[test]
    fn what_could_be_misread_is_refused() {
        let nested = "[".repeat(200);
        for (dtype, order, shape, wanted, message) in [
            ("'|u1'", "True", "(2, 2)", None, "Fortran order"),
            ("'<f4'", "False", "(1,)", Some(I32), "holds f32, not i32"),
            ("'<f2'", "False", "(2,)", Some(BF16), "holds f16, not bf16"),
            ("'<f1'", "False", "(4,)", Some(F8E4M3FN), "not f8e4m3fn"),
            ("'<V2'", "False", "(2,)", None, "give the argument a `type`"),
            ("'|O'", "False", "(1,)", None, "no type of a buffer"),
            ("[('x', '<f4')]", "False", "(1,)", None, "has fields"),
            (&nested, "False", "(1,)", None, "has fields"),
            ("'<f4'", "False", "(2,)", None, "4 bytes of data are no [2] array of f32"),
            ("'<f4'", "False", "(4611686018427387905,)", None, "4 bytes of data"),
            ("'<f4'", "Maybe", "(1,)", None, "damaged"),
        ] {
            let error = decode(file(dtype, order, shape, &[0; 4]), wanted).unwrap_err();
            assert!(error.contains(message), "{error}");
        }
    }

    #[test]
    fn a_saved_array_reads_back_and_no_part_of_it_does() {
        let elements = Elements { ty: BF16, bytes: (0..12).collect() };
        let saved = encode(&elements, Some(vec![2, 3]));
        for end in 0..saved.len() {
            assert!(decode(saved[..end].to_vec(), Some(BF16)).is_err());
        }
        assert_eq!(decode(saved, Some(BF16)).unwrap(), (elements, vec![2, 3]));
    }
}
