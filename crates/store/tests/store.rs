//! Each way in which a stored file can be wrong, and each in which writing one can fail.

use std::{fs, io};

use edgecp_store::{Destination, Envelope, Error};

const ENVELOPE: Envelope = Envelope { signature: *b"EXAMPLE\0", version: 2 };

fn open_after(change: impl FnOnce(&mut Vec<u8>)) -> Result<String, Error> {
    let mut bytes = ENVELOPE.seal(&"some text").unwrap();
    change(&mut bytes);
    ENVELOPE.open(&bytes[..])
}

#[test]
fn a_file_cut_anywhere_is_truncated() {
    assert_eq!(open_after(|_| ()).unwrap(), "some text");
    assert!(
        (0..41).all(|len| matches!(open_after(|bytes| bytes.truncate(len)), Err(Error::Truncated)))
    );
}

#[test]
fn no_flipped_bit_goes_unnoticed() {
    assert!((0..41 * 8).all(|bit| open_after(|bytes| bytes[bit / 8] ^= 1 << (bit % 8)).is_err()));
}

#[test]
fn trailing_bytes_are_damage() {
    assert!(matches!(open_after(|bytes| bytes.push(0)), Err(Error::TooLong)));
}

#[test]
fn a_newer_version_is_named() {
    assert!(matches!(open_after(|bytes| bytes[8] = 3), Err(Error::Newer { found: 3, known: 2 })));
}

#[test]
fn an_earlier_version_is_handed_over_undecoded() {
    let bytes = Envelope { version: 1, ..ENVELOPE }.seal(&7u8).unwrap();
    let payload = ENVELOPE.unseal(&bytes[..]).unwrap();
    assert_eq!((payload.version, payload.decode::<u8>().unwrap()), (1, 7));
    assert!(matches!(ENVELOPE.open::<u8>(&bytes[..]), Err(Error::Older(1))));
}

#[test]
fn another_kind_of_file_is_foreign() {
    assert!(matches!(open_after(|bytes| *bytes = b"source,target\n".into()), Err(Error::Foreign)));
}

#[test]
fn a_huge_claimed_length_is_damage_even_with_a_right_checksum() {
    let bytes = ENVELOPE.seal(&(1u64 << 40)).unwrap();
    assert!(matches!(ENVELOPE.open::<String>(&bytes[..]), Err(Error::Malformed(_))));
    assert!(matches!(ENVELOPE.open::<Vec<f64>>(&bytes[..]), Err(Error::Malformed(_))));
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("out");
    Destination::replace(&path, "old")?;
    let failed = Destination::new(&path)?
        .write(|out| out.write_all(&[0; 1 << 20]).and(Err(io::Error::other("stop"))));
    assert!(failed.is_err());
    assert_eq!((fs::read_to_string(&path)?, fs::read_dir(&folder)?.count()), ("old".into(), 1));
    assert!(
        Destination::new(folder.path()).is_err()
            && Destination::new(folder.path().join("no/out")).is_err()
    );
    Ok(())
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_permissions_and_its_links() -> io::Result<()> {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir()?;
    let (path, link) = (folder.path().join("out"), folder.path().join("link"));
    fs::write(&path, "old")?;
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600))?;
    symlink(&path, &link)?;
    Destination::replace(&link, "new")?;
    assert_eq!(
        (fs::read_to_string(&path)?, fs::metadata(&path)?.permissions().mode() & 0o777),
        ("new".into(), 0o600)
    );
    Ok(())
}
