//! Formats the calls that `printing.cuh` recorded, with the formatter that the other back ends use.

use std::ffi::CStr;

use slangpad_launch::Number;
use slangpad_launch::printf::{Printed, Value};

use crate::DriverError;
use crate::driver::Module;

pub(crate) fn printed(module: &Module<'_>) -> Result<Printed, DriverError> {
    let (Some(size), Some(records)) =
        (module.global(c"__slangpad_printed_size")?, module.global(c"__slangpad_printed")?)
    else {
        return Ok(Printed::default());
    };
    let size = size.read(0, size_of::<u64>())?.try_into().map_or(0, u64::from_le_bytes) as usize;
    let records = records.read(0, size)?;
    let mut printed = format(&records);
    printed.truncated |= records.len() < size;
    Ok(printed)
}

/// Stops at the first byte that starts no call: the zeros where a call did not fit.
fn format(mut records: &[u8]) -> Printed {
    let mut printed = Printed::default();
    while let Some(Value::Text(format)) = value(&mut records).filter(|_| !printed.truncated) {
        let values: Vec<Value> = std::iter::from_fn(|| value(&mut records)).collect();
        printed.printf(format, &values);
    }
    printed
}

/// Takes the next value, or the mark that ends a call.
fn value<'a>(records: &mut &'a [u8]) -> Option<Value<'a>> {
    let number: fn([u8; 8]) -> Number = match records.split_off_first()? {
        b's' => {
            let text = CStr::from_bytes_until_nul(records).ok()?;
            *records = &records[text.count_bytes() + 1..];
            return Some(Value::Text(text.to_str().unwrap_or("\u{fffd}")));
        }
        b'i' => |bytes| Number::Signed(i64::from_le_bytes(bytes)),
        b'u' => |bytes| Number::Unsigned(u64::from_le_bytes(bytes)),
        b'f' => |bytes| Number::Double(f64::from_le_bytes(bytes)),
        _ => return None,
    };
    Some(Value::Number(number(records.split_off(..8)?.try_into().ok()?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calls_are_formatted_in_order_up_to_the_unwritten_tail() {
        let (int, float) = ((-3i64).to_le_bytes(), 0.5f64.to_le_bytes());
        let records = [&b"s%d %s %.2f\n\0i"[..], &int, b"sx\0f", &float, b"\nsend\0\n\0\0\0sno\0\n"].concat();
        assert_eq!(format(&records).text, "-3 x 0.50\nend");
    }
}
