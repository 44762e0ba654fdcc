use serde_json::json;

use super::*;

/// `@N` stands for N mixed characters, so that this file holds nothing a scanner would flag.
fn expand(template: &str) -> String {
    regex::Regex::new(r"@(\d+)")
        .unwrap()
        .replace_all(template, |found: &regex::Captures| {
            "Q7R2K9X4M1".chars().cycle().take(found[1].parse().unwrap()).collect::<String>()
        })
        .replace('^', "")
}

#[test]
fn credentials_are_found_and_masked() {
    for template in [
        "key AKIA@16.",
        "(ghp_@36)",
        "github_pat_@40",
        "sk-ant-api03-@40",
        "xoxb-@12",
        "sk_live_@24",
        "AIza@35",
        "glpat-@20",
        "npm_@36",
        "hf_@34",
        "MY_ghp_@36",
        "eyJ@12.eyJ@20.@20",
        "Authorization: Bearer @30",
        "-----BEGIN RSA PRIVATE^ KEY-----",
        "postgres://app:@8^@db.example/x",
        "password: hunter2",
        "DB_PASSWORD=letmein",
        "**Password**: @8 for now",
        "**Password:** @8",
        "api key (prod): @12",
        "{\"clientSecret\": \"open sesame\"}",
        "AWS_SECRET_ACCESS_KEY=@40",
        "token_prod = @24",
        "the wifi password: 48213377",
        "secret: swordfish",
        "password：@8",
        "apikey=abc123",
        "password=letmein",
        "api_key: abc123",
        r#"passwd          = "@12""#,
        "SECRET_KEY: str = '@20'",
        r#"env["AUTH_TOKEN"] = "@20""#,
        r#"{\"secret\":\"@12\"}"#,
        r"first\nxoxb-@12",
        "next%3Dnpm_@36",
        "password: w7(Tq<3zLp",
        r#"tokens: ["@24"]"#,
        "DB_PASS=tulip7",
        "BILLING_KEY=@32",
        "AccountKey=@40==",
        "Authorization: Basic @24",
        "login --password @12",
        "the password is @12",
        "<secret>@16</secret>",
        "curl -u bot:@12 localhost",
        "amqp://guest:password^@queue",
        "mysql://app:@6/@6^@db",
        "postgres://postgres:@8^@localhost/shop",
        "postgres://postgres:postgres^@db.example.com/shop",
        "postgres://postgres:postgres^@localhost.example.com/shop",
        "password: hunter2 on localhost",
        "ADMIN_PASSWORD=admin",
        "password: summer.2031",
        "token: v1.@24",
        "design token: @24",
    ] {
        let text = expand(template);
        assert!(find(&text).is_some(), "{template}");
        assert_eq!(find(&*mask(&text)), None, "{template}");
        assert!(!mask(&text).contains("Q7R2K9"), "{template}");
    }
}

#[test]
fn engineering_prose_is_not_a_secret() {
    for template in [
        "max_tokens: 100",
        "maxTokens = 128_000",
        "tokens: 128k",
        "Change the password each quarter",
        "password: <your password>",
        "password: ${DB_PASSWORD}",
        "token: expires after an hour",
        "Password: must be 12 characters or more",
        "password: string",
        "api_key = os.environ[\"KEY\"]",
        "apiKey: process.env.ACME_KEY",
        "apiKeyEnv = \"ACME_KEY\"",
        "token_type: bearer",
        "password_min_length: 12",
        "credentials: \"include\"",
        "secret: true",
        "let token = lexer.next();",
        "The secret: add salt",
        "if token == expected",
        "Token::Eof",
        "private_key: ~/.ssh/id_ed25519",
        "API key: stored in 1Password",
        "token: OAuth2",
        "task-runner-configuration-for-builds",
        "AKIA@17",
        "xghp_@36",
        "redis://:${PW}^@cache",
        "https://example.com:8080/a^@b",
        "tokenizer: cl100k_base",
        "design tokens: primary-color-500",
        "pwd: /srv/app",
        "password: `DB_PASSWORD`",
        "Passwords: argon2id",
        "DATABASE_URL=postgres://localhost/app",
        "password:\nnext line",
        "Bearer token authentication is required",
        "token: 15min",
        "private_key: /Users/dev/Keys/deploy2",
        r#"credentials = "gcp-ci.json""#,
        "Unexpected token: 'import'",
        "API key: write-only, for uploads",
        "Password: `gopass show ci/db`",
        "secret: ingress-tls-cert",
        "password: $pass",
        "secret = settings.auth0.secret",
        "Bearer oauth2-token-exchange-grant",
        "Forgot password: fixed",
        r#"password: "Enter your password""#,
        "cache_key: @32",
        "token_id: @32",
        "the password is case-insensitive",
    ] {
        assert_eq!(find_new(&expand(template), String::new), None, "{template}");
    }
}

#[test]
fn local_defaults_and_plain_names_are_no_secrets() {
    for text in [
        "postgres://postgres:postgres@localhost:5432/shop",
        "DATABASE_URL=mysql://root:password@127.0.0.1/shop",
        "The broker is amqp://guest:guest@localhost.",
        "redis://:redis@[::1]:6379",
        "postgres://shop:shop@host.docker.internal/shop",
        "postgres://postgres:postgres@db:5432/shop",
        "POSTGRES_PASSWORD=postgres",
        "PGPASSWORD=postgres psql -h localhost",
        "The local database's password is postgres",
        "The design token: color.primary.500",
        "token: font.size.2xl",
        "token = \"spacing.4\"",
        "secret: billing.stripe.v2",
        "Theme token: gray100",
        "token: #1a73e8",
        "credentials: ops@example.com",
    ] {
        assert_eq!(find_new(text, String::new), None, "{text}");
    }
}

#[test]
fn a_credential_that_a_sentence_states_is_found_in_new_text_only() {
    for (before, value, after) in [
        ("The staging password is ", "hunter2", ""),
        ("Größe. The wifi password is ", "swordfish", ". Ask at the desk"),
        ("The password for the staging database is now ", "tulip7", " until May"),
        ("The admin password was changed to ", "Tr0ub4dor&3", "."),
        ("We set the root password to ", "P@ssw0rd", "!"),
        ("Password for staging: ", "tulip7", ""),
        ("the password's ", "tulip7", ""),
        ("The **password** is `", "swordfish", "` for now"),
        ("The passphrase is \"", "open the gate", "\" on both"),
        ("The passphrase is ", "correct horse battery staple", ""),
        ("The backup password is ", "maple-otter-lantern", ""),
        ("The password is ", "Winter-2031", ""),
        ("The password we use on staging is ", "2tulips", ""),
        ("The password (temporary) is ", "swordfish", " and the user is ops"),
        ("Staging pw ", "tulip7", ""),
        ("The credentials are ", "ops/tulip7", ""),
        ("DB_PASSWORD is ", "tulip7", ""),
        ("The PIN is ", "4821", ""),
        ("Log in as admin with password ", "tulip7", " and pick a shop"),
        ("Use ", "tulip7", " as the staging password"),
        ("The API key is ", "abc123xyz", ""),
        ("Our deploy token is ", "tok_9f8e7d", ", valid for a year"),
        ("The licence key for the editor is ", "K7QD22-99XA", ""),
        ("测试环境的密码是", "tulip7", "，别外传"),
    ] {
        let text = [before, value, after].concat();
        assert_eq!(find_new(&text, String::new).map(|secret| &text[secret.bytes]), Some(value), "{text}");
        assert_eq!(find_new(&text, || text.clone()), None, "{text}");
    }
}

#[test]
fn a_sentence_about_a_credential_is_no_secret() {
    for text in [
        "The password is stored in Vault",
        "the token is rotated weekly",
        "The password is in 1Password",
        "The password is required.",
        "The password is wrong!",
        "The password is mandatory",
        "The password is the same as on staging",
        "The password is at least 12 characters",
        "The password is 1024 bytes at most",
        "The password is base64-encoded",
        "The password is Argon2id-hashed",
        "The password is out-of-date",
        "The password is `DB_PASSWORD`",
        "The password is $DB_PASSWORD",
        "The password is <password>",
        "The password is `pass show ci/db`",
        "The password is Martha's",
        "The password was changed to meet the policy",
        "The password was reset yesterday",
        "The password is never logged",
        "The passphrase is four random words",
        "The owner of the password is Martha",
        "The password policy is draconian",
        "Send the password to server01",
        "Argon2id is the password hash",
        "The token is valid for 3600s",
        "The token is JWT",
        "The token is base64url",
        "The password is 12-64 characters",
        "The next token is \"import\"",
        "The design token is color.primary.500",
        "The API key is read from ~/.config/acme",
        "The API key is `acme-prod-key`",
        "The signing key is ed25519",
        "The cache key is user123",
        "The spare key is under the blue pot",
        "The secret is patience",
        "密码是每月更换的",
    ] {
        assert_eq!(find_new(text, String::new), None, "{text}");
    }
}

#[test]
fn a_chunk_boundary_neither_hides_nor_invents_a_secret() {
    let scan = |text: &str, cut: usize| {
        let mut scanner = Scanner::default();
        [&text[..cut], &text[cut..]].iter().for_each(|chunk| scanner.feed(chunk.as_bytes()));
        scanner.finish().is_some()
    };
    let padding = ". ".repeat(9_000);
    for shift in (0..40).flat_map(|shift| [shift, shift + Scanner::CONTEXT, shift + 2 * Scanner::CONTEXT]) {
        assert!(scan(&expand(&format!("{padding}ghp_@36{padding}")), padding.len() + shift));
        assert!(!scan(&expand(&format!("{padding}xghp_@36 AKIA@17{padding}")), padding.len() + shift + 22));
    }
}

#[test]
fn any_text_below_a_credential_key_is_a_secret() {
    let found = |value: Value| find_in_mapping(value.as_object().unwrap()).is_some();
    assert!(found(json!({"db": {"password": {"old": ["tulip"]}}})));
    assert!(found(json!({"a": {expand("ghp_@36"): 1}})));
    assert!(!found(json!({"password": "<redacted>", "max_tokens": "100", "token_type": "refresh"})));
}

#[test]
fn a_token_of_one_letter_is_a_placeholder_only_if_the_letter_is_x() {
    for (prefix, length) in [("ghp_", 36), ("sk-", 40), ("xoxb-", 12), ("sk_live_", 24), ("AKIA", 16), ("AIza", 35)] {
        assert!(find(format!("{prefix}{}", "A".repeat(length))).is_some(), "{prefix}");
        assert_eq!(find(format!("TOKEN={prefix}{}", "X".repeat(length).to_lowercase())), None, "{prefix}");
    }
}

#[test]
fn every_one_of_many_secrets_is_masked() {
    let text = expand("-eyJaaaaaaaa-AKIA@16").repeat(1_000);
    assert_eq!(mask(&text), format!("-eyJaaaaaaaa-{}", "*".repeat(20)).repeat(1_000));
}
