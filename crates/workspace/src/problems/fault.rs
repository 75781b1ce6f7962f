use super::{listed, quoted};
use crate::connections::MAX_NAME_CHARACTERS;

/// What is wrong with one value, in a file or a form. Each reads as a sentence without its full stop.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("“{0}” is missing")]
    Missing(&'static str),
    #[error("{} is there twice", quoted(.0))]
    Repeated(String),
    #[error("{} must be text in quotes", quoted(.0))]
    NotText(String),
    #[error("{} must be a group of named values", quoted(.0))]
    NotAGroup(String),
    #[error("{} must be {}", quoted(.0), listed(.1, "or"))]
    NotOneOf(String, Vec<&'static str>),
    #[error("{key} must be a number from {1} to {2}", key = quoted(.0))]
    OutOfRange(String, f64, f64),
    #[error("“{0}” can hold at most {1} entries")]
    TooMany(&'static str, usize),
    #[error("A name needs 1 to {MAX_NAME_CHARACTERS} visible characters")]
    NotAName,
    #[error("A name with a dot needs quotes, as in [models.\"gpt-4.1\"]")]
    DotInName,
    #[error("It has both “url” and “command”, and can have only one")]
    UrlAndCommand,
    #[error("It needs a “url” or a “command”")]
    NoUrlOrCommand,
    #[error("The address must be a full web address that starts with https:// or http://")]
    NotAnAddress,
    #[error("The address must not hold a user name or password")]
    PasswordInAddress,
    #[error("The redirect address must be a full web address, such as http://localhost:8888/callback")]
    NotARedirect,
    #[error("A header's name has only letters, digits and hyphens, as in X-API-Key")]
    NotAHeader,
    #[error("The command must start with a program to run")]
    NotACommand,
    #[error("The command has a quote that is not closed")]
    OpenQuote,
    #[error("{} must be a web address that starts with https://", quoted(.0))]
    NotHttps(String),
    #[error("The dots stand for a key, which stays with the old address or command. Type the key in their place")]
    HiddenKey,
    #[error("It has more than one list of services, and can have only one")]
    TwoLists,
    #[error("It has more than one of “url”, “serverUrl” and “httpUrl”")]
    TwoAddresses,
    #[error(
        "It asks for the older “sse” transport, which Docket does not speak. Use the service's Streamable HTTP address, which often ends in /mcp"
    )]
    OldTransport,
    #[error("Docket does not read “envFile”. Name each variable under “env”, as in \"KEY\": \"${{env:KEY}}\"")]
    EnvFile,
    #[error("Docket runs every program in the workspace's folder, and cannot follow “cwd”")]
    OtherFolder,
    #[error(
        "Docket cannot fill in ${{file:…}}, ${{command:…}} or ${{config:…}}. Use ${{secret:NAME}} or ${{env:NAME}}"
    )]
    ForeignReference,
    #[error("Docket fills in no ${{…}} in “command”. Give the program's full path")]
    ReferenceInCommand,
    #[error("The lines at the top start with --- but no second --- ends them")]
    OpenFrontMatter,
    #[error("Each line between the two --- must be like name: value, with any quote closed")]
    NotYaml,
    #[error("“{0}” can have at most {1} characters")]
    TooLong(&'static str, usize),
    #[error("It has no steps to follow")]
    NoSteps,
    #[error("The name {} is already in use", quoted(.0))]
    NameTaken(String),
    #[error("{} is not a key that Docket knows here. It knows {}", quoted(.0), listed(.1, "and"))]
    UnknownKey(String, Vec<&'static str>),
    #[error("{} is not a key that Docket knows. It looks like a misspelling of “{meant}”", quoted(.0), meant = .1)]
    Misspelt(String, &'static str),
    #[error("{} must not be empty", quoted(.0))]
    Empty(String),
    #[error("“{0}” is only for a recipe with kind = \"{1}\"")]
    OnlyForKind(&'static str, &'static str),
    #[error("“read” must name the tool that returns the record, and not one of “tools”")]
    ReadsWithWrite,
    #[error("“link” must be a path in the record, or an address that starts with https:// and spells out its host")]
    NotALink,
    #[error("No step of “everywhere” gives an argument that “key” uses")]
    GivesNoKey,
    #[error("No earlier step of “everywhere” gives {}", quoted(.0))]
    NotGivenYet(String),
    #[error("{} has a recipe already", quoted(.0))]
    HasRecipe(String),
    #[error("Each host must be like cms.example.com, *.example.com or 10.0.0.5:8443, with no https:// and no path")]
    NotAHost,
    #[error("The proxy must be like http://proxy.example.com:8080. Docket cannot use SOCKS or a PAC script")]
    NotAProxy,
    #[error("The workspace must be the full path of a folder or a .docket file, or a path that starts with ~/")]
    NotAFullPath,
}
