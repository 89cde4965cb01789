//! What makes saved data safe to keep: its kind, its format and a checksum.

use std::fmt;
use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::since::encoding::in_format;
use super::{Bytes, Opaque, damaged};
use crate::error::{Result, error};

const FORMAT: u32 = 2;

/// A `T` in its postcard encoding. Text formats spell it out, for people to read.
#[derive(Clone, PartialEq)]
pub struct Envelope<T>(Wire<Vec<u8>>, PhantomData<T>);

/// Every release must be able to read this from any later one, so as to refuse it by name.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Wire<C> {
    kind: String,
    format: u32,
    checksum: String,
    /// A later format is skipped unread: in text because it has another key, which works in any
    /// order of keys, and in binary because it is a run of bytes.
    #[serde(rename = "contents_2", alias = "contents_1")]
    contents: Option<C>,
}

impl<T: Serialize + DeserializeOwned> Envelope<T> {
    /// `kind` says what was saved, such as "world".
    pub fn seal(kind: &str, contents: &T) -> Result<Self> {
        let bytes = encode(contents)?;
        let (kind, checksum) = (kind.into(), checksum(&bytes));
        Ok(Self(Wire { kind, format: FORMAT, checksum, contents: Some(bytes) }, PhantomData))
    }

    /// The contents, unless they are of another kind or format, or have changed since.
    pub fn open(&self, kind: &str) -> Result<T> {
        let wire = &self.0;
        let format = wire.format;
        if !(1..=FORMAT).contains(&format) {
            let message =
                format!("has format {format}, but this release reads formats 1 to {FORMAT}");
            return Err(error!(InvalidSave, "this save {message}"));
        }
        if wire.kind != kind {
            let found = wire.kind.escape_debug();
            return Err(error!(InvalidSave, "this save is of kind `{found}`, not `{kind}`"));
        }
        let bytes = wire.contents.as_deref().ok_or_else(|| damaged("it has no contents"))?;
        if checksum(bytes) != wire.checksum {
            return Err(damaged("its checksum is wrong"));
        }
        in_format(format, || decode(bytes)).ok_or_else(|| damaged("its contents cannot be decoded"))
    }

    /// The same save in the present format. One that does not open stays as it is, for loading to say why.
    fn migrated(self) -> Self {
        let kind = &self.0.kind;
        let contents = (self.0.format < FORMAT).then(|| self.open(kind).ok()).flatten();
        contents.and_then(|contents| Self::seal(kind, &contents).ok()).unwrap_or(self)
    }
}

impl<C> Wire<C> {
    fn around<D>(&self, contents: Option<D>) -> Wire<D> {
        let (kind, checksum) = (self.kind.clone(), self.checksum.clone());
        Wire { kind, format: self.format, checksum, contents }
    }
}

impl<T: Serialize + DeserializeOwned> Serialize for Envelope<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Contents that were skipped unread are refused here too, or they would be lost in silence.
        if !serializer.is_human_readable() && self.0.contents.is_some() {
            return self.0.serialize(serializer);
        }
        let contents = self.open(&self.0.kind).map_err(ser::Error::custom)?;
        self.0.around(Some(contents)).serialize(serializer)
    }
}

impl<'de, T: Serialize + DeserializeOwned> Deserialize<'de> for Envelope<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return Ok(Self(Wire::deserialize(deserializer)?, PhantomData).migrated());
        }
        let wire = Wire::<T>::deserialize(deserializer)?;
        let bytes = in_format(wire.format, || wire.contents.as_ref().map(encode).transpose());
        Ok(Self(wire.around(bytes.map_err(de::Error::custom)?), PhantomData).migrated())
    }
}

impl<T> fmt::Debug for Envelope<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}, format {}, checksum {:?}", self.0.kind, self.0.format, self.0.checksum)
    }
}

impl Opaque {
    /// Wraps the contents. `setting` stands for whatever they depend on besides the release.
    pub fn pack(setting: u64, contents: &impl Serialize) -> Result<Self> {
        Ok(Self { stamp: stamp(setting), bytes: Bytes(encode(contents)?) })
    }

    /// The contents, if this release packed them in the same setting.
    pub fn unpack<T: DeserializeOwned>(&self, setting: u64) -> Option<T> {
        (self.stamp == stamp(setting)).then(|| decode(&self.bytes.0))?
    }
}

fn stamp(setting: u64) -> String {
    format!("{} format {FORMAT} {setting:016x}", env!("CARGO_PKG_VERSION"))
}

fn encode(contents: &impl Serialize) -> Result<Vec<u8>> {
    postcard::to_allocvec(contents).map_err(|error| error!(Other, "cannot save: {error}"))
}

/// `None` unless the bytes are exactly one `T`.
pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    match postcard::take_from_bytes(bytes) {
        Ok((contents, [])) => Some(contents),
        _ => None,
    }
}

/// 64-bit FNV-1a. It is part of the format, unlike the hash that seeds random choices.
fn checksum(bytes: &[u8]) -> String {
    let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", bytes.iter().fold(0xcbf2_9ce4_8422_2325, mix))
}
