use twizzle::{Deform, Deformer, ShaderOptions};

/// A stack's shader function, with the values of its parameter block in a closing comment.
pub fn shader_listing(stack: &[Deformer], options: &ShaderOptions) -> String {
    let mut block = Vec::new();
    stack.shader_parameters(&mut block);
    let rows: String = block.iter().map(|row| format!("//   {row:?},\n")).collect();
    let shader = stack.shader_with(options);
    format!("{shader}\n// {}_parameters, for these values:\n{rows}", options.name())
}
