//! A list of strings in two allocations, so that thousands decode at once.

use bincode::de::Decoder;
use bincode::enc::Encoder;
use bincode::error::{DecodeError, EncodeError};
use bincode::{Decode, Encode};

use crate::derived::{Derived, Order, having, order_by};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Strings {
    text: String,
    ends: Vec<u32>,
    order: Derived<Order>,
}

impl Strings {
    pub fn push(&mut self, string: &str) {
        self.text.push_str(string);
        self.ends.push(self.text.len() as u32);
        self.order = Derived::default();
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The length of all strings together.
    pub fn text_bytes(&self) -> usize {
        self.text.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// Past the end, this gives the empty string.
    #[inline]
    pub fn get(&self, index: usize) -> &str {
        let start = index.checked_sub(1).and_then(|previous| self.ends.get(previous)).map_or(0, |&end| end as usize);
        self.ends.get(index).and_then(|&end| self.text.get(start..end as usize)).unwrap_or_default()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// For strings in order: the index of the first that is not `before` what is sought.
    pub fn partition_point(&self, before: impl Fn(&str) -> bool) -> usize {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            if before(self.get(middle)) { low = middle + 1 } else { high = middle }
        }
        low
    }

    pub fn position(&self, string: &str) -> Option<usize> {
        let key = |index: usize| self.get(index);
        if let Some(order) = self.order.get_if_often(|| order_by(self.len(), key)) {
            return having(order, string, key).first().map(|&index| index as usize);
        }
        let mut start = 0;
        self.ends.iter().position(|&end| {
            let range = start..end as usize;
            start = range.end;
            range.len() == string.len() && self.text.as_bytes().get(range) == Some(string.as_bytes())
        })
    }
}

/// Stores lengths, which are smaller than offsets.
impl Encode for Strings {
    fn encode<E: Encoder>(&self, encoder: &mut E) -> Result<(), EncodeError> {
        self.text.encode(encoder)?;
        self.iter().map(|string| string.len() as u32).collect::<Vec<_>>().encode(encoder)
    }
}

impl<Context> Decode<Context> for Strings {
    fn decode<D: Decoder<Context = Context>>(decoder: &mut D) -> Result<Self, DecodeError> {
        let text = String::decode(decoder)?;
        let mut ends = Vec::<u32>::decode(decoder)?;
        let mut end = 0u32;
        for length in &mut ends {
            end = end.saturating_add(*length);
            *length = end;
        }
        Ok(Self { text, ends, order: Derived::default() })
    }
}

bincode::impl_borrow_decode!(Strings);
