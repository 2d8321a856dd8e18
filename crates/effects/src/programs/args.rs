//! Sorts a program's arguments into options and operands, as getopt would.
//!
//! Lists of options are written as one string: `"-r -R --recursive"`.

use super::is_listed;

#[derive(Debug, Default)]
pub(crate) struct Args {
    options: Vec<(String, Option<String>)>,
    pub operands: Vec<String>,
    /// How many operands came before a `--`, if there was one.
    pub before_dashes: Option<usize>,
}

impl Args {
    /// Options may be anywhere. Those in `valued` take a value.
    pub fn parse(args: &[String], valued: &str) -> Self {
        Self::sort(args, valued, false)
    }

    /// Options end at the first operand, as they do for a program that runs another.
    pub fn leading(args: &[String], valued: &str) -> Self {
        Self::sort(args, valued, true)
    }

    fn sort(mut args: &[String], valued: &str, stop_at_operand: bool) -> Self {
        let takes_value = |name: &str| is_listed(valued, name);
        let mut sorted = Self::default();
        while let Some(arg) = args.split_off_first() {
            if arg == "--" {
                sorted.before_dashes = Some(sorted.operands.len());
                break;
            } else if arg.starts_with("--") {
                sorted.options.push(match arg.split_once('=') {
                    Some((name, value)) => (name.to_owned(), Some(value.to_owned())),
                    None => (
                        arg.clone(),
                        takes_value(arg).then(|| args.split_off_first().cloned()).flatten(),
                    ),
                });
            } else if arg.len() > 1 && arg.starts_with('-') {
                for (at, letter) in arg.char_indices().skip(1) {
                    let name = format!("-{letter}");
                    if takes_value(&name) {
                        let attached =
                            Some(&arg[at + letter.len_utf8()..]).filter(|rest| !rest.is_empty());
                        let value = attached.or_else(|| args.split_off_first().map(String::as_str));
                        sorted.options.push((name, value.map(str::to_owned)));
                        break;
                    }
                    sorted.options.push((name, None));
                }
            } else {
                sorted.operands.push(arg.clone());
                if stop_at_operand {
                    break;
                }
            }
        }
        sorted.operands.extend_from_slice(args);
        sorted
    }

    /// Whether one of `names` is given, perhaps abbreviated, and no later `--no-` takes it back.
    pub fn has(&self, names: &str) -> bool {
        let means = |given: &str| {
            names.split(' ').any(|name| name == given || given.len() > 3 && name.starts_with(given))
        };
        let says = |(given, _): &(String, _)| match given.strip_prefix("--no-") {
            _ if means(given) => Some(true),
            Some(negated) if means(&format!("--{negated}")) => Some(false),
            _ => None,
        };
        self.options.iter().rev().find_map(says).unwrap_or(false)
    }

    /// Whether one of `names` is given in full.
    pub fn has_exactly(&self, names: &str) -> bool {
        self.given(names).next().is_some()
    }

    pub fn given<'a>(
        &'a self,
        names: &'a str,
    ) -> impl Iterator<Item = &'a (String, Option<String>)> {
        self.options.iter().filter(|(given, _)| is_listed(names, given))
    }

    pub fn values<'a>(&'a self, names: &'a str) -> impl Iterator<Item = &'a str> {
        self.given(names).filter_map(|(_, value)| value.as_deref())
    }

    pub fn value<'a>(&'a self, names: &'a str) -> Option<&'a str> {
        self.values(names).last()
    }

    /// Takes the first operand, such as a subcommand or a pattern.
    pub fn shift(&mut self) -> Option<String> {
        (!self.operands.is_empty()).then(|| self.operands.remove(0))
    }
}
