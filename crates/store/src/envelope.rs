//! The layout: 8 bytes of signature, the version (u32), the payload's length (u64) and its CRC-32
//! (u32), all little-endian, and then the payload, which is bincode with fixed-width integers.

use std::io::Read;

use bincode::config::legacy;
use serde::Serialize;
use serde::de::DeserializeOwned;

const HEADER: usize = 24;
/// The longest payload.
const LIMIT: usize = 1 << if usize::BITS > 32 { 34 } else { 30 };

/// Why a stored value cannot be written or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file cannot be read or written.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The signature is another.
    #[error("it is some other kind of file")]
    Foreign,
    /// A later release wrote the file.
    #[error(
        "it has format version {found}, and this release reads version {known}; upgrade edgecp"
    )]
    Newer {
        /// The file's version.
        found: u32,
        /// The version that can be read.
        known: u32,
    },
    /// The file has an earlier version than the caller reads.
    #[error("it has format version {0}, which cannot be read")]
    Older(u32),
    /// The file is shorter than it says.
    #[error("it is truncated")]
    Truncated,
    /// The file is longer than it says.
    #[error("it has further bytes after its end")]
    TooLong,
    /// The checksum is wrong.
    #[error("it is damaged or has been altered, since its checksum is wrong")]
    Damaged,
    /// The checksum is right, but the content breaks the format's rules.
    #[error("its content is malformed: {0}")]
    Malformed(String),
    /// The value is too large to be read back.
    #[error("it would be larger than the limit of {LIMIT} bytes")]
    TooLarge,
}

/// One kind of stored value.
#[derive(Debug, Clone, Copy)]
pub struct Envelope {
    /// The first bytes of every such file.
    pub signature: [u8; 8],
    /// The version of the value's layout.
    pub version: u32,
}

impl Envelope {
    /// The bytes to store.
    pub fn seal(self, value: &impl Serialize) -> Result<Vec<u8>, Error> {
        let mut bytes = vec![0; HEADER];
        bincode::serde::encode_into_std_write(value, &mut bytes, legacy())
            .map_err(std::io::Error::other)?;
        let (header, payload) = bytes.split_at_mut(HEADER);
        if payload.len() > LIMIT {
            return Err(Error::TooLarge);
        }
        header.copy_from_slice(&self.header(payload));
        Ok(bytes)
    }

    /// The value in stored bytes of this version.
    pub fn open<T: DeserializeOwned>(self, reader: impl Read) -> Result<T, Error> {
        let payload = self.unseal(reader)?;
        if payload.version < self.version {
            return Err(Error::Older(payload.version));
        }
        payload.decode()
    }

    /// The checked payload of stored bytes of this version or an earlier one. What it allocates is
    /// bounded by how many bytes there really are.
    pub fn unseal(self, mut reader: impl Read) -> Result<Payload, Error> {
        let mut header = Vec::new();
        reader.by_ref().take(HEADER as u64).read_to_end(&mut header)?;
        if !self.signature.starts_with(&header[..header.len().min(8)]) {
            return Err(Error::Foreign);
        }
        let Ok(((_, found, length, checksum), _)) =
            bincode::serde::decode_from_slice::<([u8; 8], u32, u64, u32), _>(&header, legacy())
        else {
            return Err(Error::Truncated);
        };
        if found > self.version {
            return Err(Error::Newer { found, known: self.version });
        }
        let mut payload = Vec::new();
        reader.take(length.min(LIMIT as u64) + 1).read_to_end(&mut payload)?;
        if (payload.len() as u64) < length {
            return Err(Error::Truncated);
        }
        if payload.len() as u64 > length {
            return Err(Error::TooLong);
        }
        if checksum != crc32fast::hash(&payload) {
            return Err(Error::Damaged);
        }
        Ok(Payload { version: found, bytes: payload })
    }

    fn header(self, payload: &[u8]) -> Vec<u8> {
        let (length, checksum) = (payload.len() as u64, crc32fast::hash(payload));
        [
            &self.signature[..],
            &self.version.to_le_bytes(),
            &length.to_le_bytes(),
            &checksum.to_le_bytes(),
        ]
        .concat()
    }
}

/// A stored value that is not decoded yet, since its type goes by its version.
#[derive(Debug)]
pub struct Payload {
    /// The version of the value's layout.
    pub version: u32,
    bytes: Vec<u8>,
}

impl Payload {
    /// The value.
    pub fn decode<T: DeserializeOwned>(self) -> Result<T, Error> {
        const SMALL: usize = 1 << 24;
        const MEDIUM: usize = 1 << 29;
        // bincode allocates what a string claims, up to a limit that must be a constant.
        match self.bytes.len() {
            ..SMALL => self.decode_within::<T, SMALL>(),
            SMALL..MEDIUM => self.decode_within::<T, MEDIUM>(),
            _ => self.decode_within::<T, LIMIT>(),
        }
    }

    fn decode_within<T: DeserializeOwned, const MOST: usize>(&self) -> Result<T, Error> {
        match bincode::serde::decode_from_slice(&self.bytes, legacy().with_limit::<MOST>()) {
            Ok((value, read)) if read == self.bytes.len() => Ok(value),
            _ => Err(Error::Malformed(format!("it does not follow format {}", self.version))),
        }
    }
}
