//! Suggestions for misspelled names.

/// Returns the candidate with the smallest edit distance to `input`, if that distance is within the threshold.
pub fn find_closest_match<'c>(input: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    let normalize = |word: &str| word.replace(['-', '_'], "").to_lowercase();
    let input = Some(input).filter(|input| input.len() <= 100).map(normalize)?;
    let max_distance = (input.len() / 3).clamp(1, 3);
    let distances =
        candidates.into_iter().map(|candidate| (strsim::osa_distance(&input, &normalize(candidate)), candidate));
    distances.min().filter(|(distance, _)| *distance <= max_distance).map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn closest_match_requires_small_edit_distance() {
        let suggest = |input| find_closest_match(input, ["image", "imagePullPolicy", "name"]);
        assert_eq!(suggest("image_pull_policy"), Some("imagePullPolicy"));
        assert_eq!(suggest("iamge"), Some("image"));
        assert_eq!(suggest("volumes"), None);
    }
}
