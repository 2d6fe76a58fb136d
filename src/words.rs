//! Splits the names that artists give to clips and joints.

/// The lower-case words of a name: `Crouch_FwdLoop2` is `crouch`, `fwd`, `loop`, `2`.
pub(crate) fn split(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for c in name.chars() {
        if c.is_alphanumeric() {
            let continues = previous.is_alphanumeric()
                && previous.is_numeric() == c.is_numeric()
                && !(previous.is_lowercase() && c.is_uppercase());
            match words.last_mut().filter(|_| continues) {
                Some(word) => word.extend(c.to_lowercase()),
                None => words.push(c.to_lowercase().collect()),
            }
        }
        previous = c;
    }
    words
}

/// The name and the number in `name#7`.
pub(crate) fn numbered(text: &str) -> Option<(&str, usize)> {
    let (name, number) = text.rsplit_once('#')?;
    Some((name, number.parse().ok()?))
}

/// Whether any word of a name is one of these.
pub(crate) fn has_any(name: &str, marks: &[&str]) -> bool {
    split(name).iter().any(|word| marks.contains(&word.as_str()))
}
