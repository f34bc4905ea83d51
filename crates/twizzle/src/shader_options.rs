use crate::Language;
use crate::error::{Result, require_of};

/// The longest name. GLSL ES allows 1,024 characters, and WebGL 256.
const LONGEST_NAME: usize = 64;

/// How generated shader code is named, and where it finds its buffers.
///
/// ```
/// use twizzle::{Axis, Deform, Deformer, Language, ShaderOptions};
///
/// let options = ShaderOptions::new(Language::Wgsl).with_name("sway")?.with_binding(3, 100);
/// let code = Deformer::bend_rate(0.2, Axis::Y)?.shader_with(&options).to_string();
/// assert!(code.contains("@group(3) @binding(100)") && code.contains("fn sway_position("));
/// # Ok::<(), twizzle::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShaderOptions {
    pub(crate) language: Language,
    pub(crate) name: String,
    pub(crate) group: u32,
    pub(crate) binding: u32,
    pub(crate) is_plain_uniform: bool,
}

impl ShaderOptions {
    /// With the name `twizzle`, at group 0 and binding 0.
    pub fn new(language: Language) -> Self {
        Self { language, name: "twizzle".to_owned(), group: 0, binding: 0, is_plain_uniform: false }
    }

    /// Sets what every name in the code starts with, such as `sway` or `left_arm`. Types get it as `Sway` or `LeftArm`.
    pub fn with_name(self, name: &str) -> Result<Self> {
        let is_word = |word: &str| {
            !word.is_empty()
                && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
        };
        let is_reserved = ["gl", "webgl"].contains(&name.split('_').next().unwrap_or_default());
        require_of(
            &name,
            name.len() <= LONGEST_NAME
                && name.starts_with(|c: char| c.is_ascii_lowercase())
                && name.split('_').all(is_word)
                && !is_reserved,
            "a shader's name",
            "up to 64 small letters, digits and single underscores, and start with a letter but not with gl_",
        )?;
        Ok(Self { name: name.to_owned(), ..self })
    }

    /// Sets where WGSL finds its buffer. Morph targets take the next binding too. GLSL finds its own by name.
    #[must_use]
    pub fn with_binding(self, group: u32, binding: u32) -> Self {
        Self { group, binding, ..self }
    }

    /// Has GLSL declare a plain `uniform vec4` array in place of a block, which suits three.js.
    #[must_use]
    pub fn with_plain_uniform(self) -> Self {
        Self { is_plain_uniform: true, ..self }
    }

    /// What every name in the code starts with.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn type_name(&self) -> String {
        self.name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
    }

    /// Fills a template's `name`, `Name`, `GROUP` and other marks, each of which follows a `$`.
    pub(crate) fn fill(&self, template: &str, marks: &[(&str, &str)]) -> String {
        let own = [
            ("name", &self.name),
            ("Name", &self.type_name()),
            ("GROUP", &self.group.to_string()),
            ("BINDING", &self.binding.to_string()),
        ];
        let mut text = template.to_owned();
        for (mark, value) in
            marks.iter().copied().chain(own.iter().map(|(mark, value)| (*mark, value.as_str())))
        {
            text = text.replace(&format!("${mark}"), value);
        }
        text
    }
}
