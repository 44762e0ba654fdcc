/// Declares a public enum whose variants have fixed names, the same in JSON and in `Display`.
macro_rules! named_enum {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[non_exhaustive]
        $vis enum $name {
            $($(#[$variant_meta])* #[serde(rename = $text)] $variant,)+
        }

        impl $name {
            /// The name used in JSON and in files.
            $vis const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl std::str::FromStr for $name {
            type Err = crate::error::Error;

            fn from_str(text: &str) -> crate::error::Result<Self> {
                match text {
                    $($text => Ok(Self::$variant),)+
                    _ => Err(crate::error::Error::input(format!("expected one of: {}", [$($text),+].join(", ")))),
                }
            }
        }
    };
}

/// Lets a call take plain text where its request has one required field.
macro_rules! from_text {
    ($request:ty) => {
        impl From<&str> for $request {
            fn from(text: &str) -> Self {
                Self::new(text)
            }
        }

        impl From<&String> for $request {
            fn from(text: &String) -> Self {
                Self::new(text)
            }
        }

        impl From<String> for $request {
            fn from(text: String) -> Self {
                Self::new(text)
            }
        }
    };
}
