//! Validation of CronJob schedules.

use crate::diagnostics::{Message, message, user_value};

struct CronField {
    name: &'static str,
    min: u32,
    max: u32,
    /// Symbolic names of the values, starting at `min`.
    aliases: &'static [&'static str],
}

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

const CRON_FIELDS: [CronField; 5] = [
    CronField { name: "minute", min: 0, max: 59, aliases: &[] },
    CronField { name: "hour", min: 0, max: 23, aliases: &[] },
    CronField { name: "day of the month", min: 1, max: 31, aliases: &[] },
    CronField { name: "month", min: 1, max: 12, aliases: &MONTHS },
    CronField { name: "day of the week", min: 0, max: 6, aliases: &["sun", "mon", "tue", "wed", "thu", "fri", "sat"] },
];

/// Returns a help message if the API server rejects `schedule`, or `None` if it is valid.
pub fn diagnose_schedule(schedule: &str) -> Option<Message> {
    if schedule.contains("TZ") {
        return Some("set the time zone in `timeZone`".into());
    }
    if let Some(name) = schedule.strip_prefix('@') {
        let is_known = matches!(name, "yearly" | "annually" | "monthly" | "weekly" | "daily" | "midnight" | "hourly")
            || name.strip_prefix("every ").is_some_and(is_duration);
        return (!is_known).then(|| "use `@hourly`, `@daily`, `@weekly`, `@monthly`, `@yearly` or `@every 90m`".into());
    }
    if schedule.split_whitespace().count() != CRON_FIELDS.len() {
        return Some("write five fields: minute, hour, day of the month, month and day of the week".into());
    }
    let (text, field) = schedule
        .split_whitespace()
        .zip(&CRON_FIELDS)
        .find(|(text, field)| text.split(',').any(|range| !range.is_empty() && field.parse_range(range).is_none()))?;
    Some(message!(
        "correct {}: the {} must be between {} and {}",
        user_value(text),
        field.name,
        field.min as usize,
        field.max as usize
    ))
}

impl CronField {
    /// Returns the first and last value of `range`, such as `5`, `mon-fri` or `*/15`.
    fn parse_range(&self, range: &str) -> Option<(u32, u32)> {
        let (range, step) = range.split_once('/').unwrap_or((range, "1"));
        step.parse::<i64>().ok().filter(|step| *step > 0)?;
        let (first, last) = match range.split_once('-').unwrap_or((range, range)) {
            ("*" | "?", _) => (self.min, self.max),
            (first, last) => (self.parse_value(first)?, self.parse_value(last)?),
        };
        (self.min <= first && first <= last && last <= self.max).then_some((first, last))
    }

    fn parse_value(&self, text: &str) -> Option<u32> {
        let matched_alias = (self.min..).zip(self.aliases).find(|(_, alias)| alias.eq_ignore_ascii_case(text));
        matched_alias.map(|(number, _)| number).or_else(|| text.parse().ok())
    }
}

/// Returns whether `text` is a Go duration, such as `1h30m`.
fn is_duration(text: &str) -> bool {
    let text = text.strip_prefix(['+', '-']).unwrap_or(text);
    let is_numeric = |character: char| character.is_ascii_digit() || character == '.';
    let mut numbers = text.split(|character| !is_numeric(character)).filter(|number| !number.is_empty());
    let mut units = text.split(is_numeric).filter(|unit| !unit.is_empty());
    text == "0"
        || (text.starts_with(is_numeric)
            && !text.ends_with(is_numeric)
            && numbers.all(|number| number.parse::<f64>().is_ok())
            && units.all(|unit| matches!(unit, "ns" | "us" | "µs" | "μs" | "ms" | "s" | "m" | "h")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn schedule_parsing_matches_api_server() {
        for valid in ["*/5 0-6,22 ? JAN-mar Mon", "5/10 * 31 2 *", "@every 1h30.5m", "0,,1  *\t* * *"] {
            assert_eq!(diagnose_schedule(valid), None, "{valid}");
        }
        for invalid in
            ["*/0 * * * *", "* * * * 7", "1-2-3 * * * *", "* * L * *", "@every 1d", "@every 5", "TZ=UTC 0 * * * *"]
        {
            assert!(diagnose_schedule(invalid).is_some(), "{invalid}");
        }
    }
}
