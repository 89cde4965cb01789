//! Reading the saves in `testdata`.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The save in a pair of files, which must agree, and the same as this release writes it.
pub fn saves<T>(path: &str, fresh: T) -> [T; 2]
where
    T: Serialize + DeserializeOwned + PartialEq + Debug,
{
    let path = format!("{}/testdata/{path}", env!("CARGO_MANIFEST_DIR"));
    let read = |ending| std::fs::read(format!("{path}.save.{ending}")).unwrap();
    let from_text: T = serde_json::from_slice(&read("json")).unwrap();
    assert_eq!(from_text, postcard::from_bytes(&read("postcard")).unwrap());
    // A `Value` sorts the keys, as many stores of documents do.
    let sorted: serde_json::Value = serde_json::from_slice(&read("json")).unwrap();
    assert_eq!(from_text, serde_json::from_value(sorted).unwrap());
    // A game may write a save again without ever loading it.
    assert_eq!(
        from_text,
        serde_json::from_str(&serde_json::to_string(&from_text).unwrap()).unwrap()
    );
    [from_text, fresh]
}
