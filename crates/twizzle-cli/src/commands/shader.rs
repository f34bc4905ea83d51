use std::io::Write;
use std::path::PathBuf;

use serde_json::json;
use twizzle::deform::{Extent, Step, Value};
use twizzle::model::Attribute;
use twizzle::{Deform, Language, Mesh, Model, ShaderOptions};

use crate::files::Files;
use crate::{Result, steps};

/// Print the shader function for some steps, to use in your own renderer
///
/// The code depends on the kinds of step, on the sizes of their tables, and on which steps have a soft region
/// or weights. Their values go in a parameter block, which is listed in a closing comment.
#[derive(clap::Args)]
#[command(after_help = format!("{}

Examples:
  twizzle shader twist:90 bend:30
  twizzle shader wave:5% --language wgsl --model flag.glb
  twizzle shader bend:20 --name sway --language glsl-es --plain-uniform --json", steps::help()))]
pub struct Shader {
    /// What to do, such as twist:90
    #[arg(required = true, value_name = "STEP")]
    steps: Vec<Step>,
    /// The shading language
    #[arg(short, long, default_value = "glsl", ignore_case = true)]
    language: Dialect,
    /// What every name in the code starts with
    #[arg(long, default_value = "twizzle")]
    name: String,
    /// WGSL's group for the uniform block
    #[arg(long, default_value_t = 0, value_name = "N")]
    group: u32,
    /// Its binding
    #[arg(long, default_value_t = 0, value_name = "N")]
    binding: u32,
    /// In GLSL, declare a plain uniform array in place of a block, as suits three.js
    #[arg(long)]
    plain_uniform: bool,
    /// Print JSON: the code, the block's floats, and the index of each member among them
    #[arg(long)]
    json: bool,
    /// Measure the steps' defaults on this model [default: the cube from -1 to 1]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Dialect {
    /// GLSL 330
    Glsl,
    /// GLSL ES 300
    GlslEs,
    /// WGSL
    Wgsl,
}

impl Shader {
    pub fn run(self, files: &mut Files) -> Result {
        let model = match &self.model {
            Some(path) => files.open(path)?,
            None => self.cube()?,
        };
        let stack = steps::place(&files.with_curves(&self.steps)?, &model, Extent::Surface)?;
        let language = match self.language {
            Dialect::Glsl => Language::Glsl330,
            Dialect::GlslEs => Language::GlslEs300,
            Dialect::Wgsl => Language::Wgsl,
        };
        let options = ShaderOptions::new(language)
            .with_name(&self.name)?
            .with_binding(self.group, self.binding);
        let options = if self.plain_uniform { options.with_plain_uniform() } else { options };
        if !self.json {
            return Ok(write!(
                std::io::stdout(),
                "{}",
                twizzle_io::shader_listing(&stack, &options)
            )?);
        }
        let mut block = Vec::new();
        stack.shader_parameters(&mut block);
        let shader = stack.shader_with(&options);
        let indices =
            shader.members.iter().map(|member| (member.name.clone(), json!(member.offset / 4)));
        let indices = serde_json::Map::from_iter(indices);
        let all = json!({ "code": shader.to_string(), "parameters": block.as_flattened(), "members": indices });
        Ok(writeln!(std::io::stdout(), "{all}")?)
    }

    /// A stand-in that has any weights that the steps name.
    fn cube(&self) -> Result<Model> {
        let cube = twizzle::shapes::Bar::new([2.0; 3]).mesh()?;
        let ones = vec![1.0; cube.positions().len()];
        let mut names = self.steps.iter().filter_map(|step| match step.get("weights") {
            Some(Value::Name(name)) => Some(name),
            _ => None,
        });
        Ok(names
            .try_fold(cube, |cube: Mesh, name| {
                cube.with_attribute(Attribute::scalar(name, ones.clone()))
            })?
            .into())
    }
}
