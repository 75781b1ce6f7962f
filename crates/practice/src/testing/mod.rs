//! Stand-ins for tests. Each enforces the rules of what it stands in for, and records what it received.

mod agent;
mod engine;
mod entra;
mod host;
mod issuer;
mod loopback;
mod model;
mod outside;
mod port;
mod service;
mod toolbox;

pub use agent::{AgentReply, AgentRequest, StandInAgent};
pub use engine::{EngineRequest, MockEngine};
pub use entra::{FakeAzureTool, StandInEntra};
pub use host::{BrowserPage, TestHost};
pub use issuer::{IssuerRequest, StandInIssuer};
pub use model::{ModelReply, ModelRequest, StandInModel};
pub use outside::{OutsideCommand, OutsideServer};
pub use port::{reserve_port, reserve_port_again};
pub use service::{
    Era, Mishap, ReceivedCall, ReceivedMessage, ServiceBuilder, StandInPrompt, StandInResource, StandInService,
    StandInTool, ToolAnswer,
};
pub use toolbox::{ConsentAt, StandInToolbox, ToolboxBuilder, ToolboxRequest};
