/// Why something could not be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No context could be made.
    #[error(
        "no OpenGL driver was found ({0}). Install your graphics card's driver, or Mesa's software one: \
         `apt install libegl1 libgl1-mesa-dri` on Debian and Ubuntu, `dnf install mesa-libEGL mesa-dri-drivers` on Fedora"
    )]
    NoDriver(String),
    /// The system has no way to make a context without a window.
    #[error(
        "this system can only draw in a window: drawing to a file needs EGL devices, which Windows and macOS lack"
    )]
    NeedsWindow,
    /// A headless context cannot be used here. This says why.
    #[error("the context cannot be used: {0}")]
    Context(&'static str),
    /// The context is too old.
    #[error("OpenGL 3.3 or OpenGL ES 3.0 is needed, but the context is version {0}.{1}")]
    Version(u32, u32),
    /// Something is larger than the driver allows.
    #[error("{what} is {size}, and this driver's limit is {limit}")]
    Limit {
        /// What was measured.
        what: &'static str,
        /// Its size.
        size: usize,
        /// The driver's limit.
        limit: usize,
    },
    /// A shader did not compile or link. This holds the driver's log.
    #[error("the driver refused a shader: {0}")]
    Shader(String),
    /// The driver could not make an object.
    #[error("the driver failed: {0}")]
    Driver(String),
    /// The geometry or a parameter is faulty.
    #[error(transparent)]
    Geometry(#[from] twizzle::Error),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;
