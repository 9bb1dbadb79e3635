//! What the two formats of AMD's own OpenCL drivers have in common.

pub mod argument;
pub mod outer;
pub mod types;

use super::program::{CONFIG, Context, Owner, Role};
use super::pseudo_op::PseudoOp;
use super::settings::{Setting, Shape, setting};
use opscope_source::Problem;

pub const GROUP_SIZE: Setting = setting(".cws", Shape::Sizes, &[]).or(".reqd_work_group_size");
pub const METADATA: &str = ".metadata";
/// More arguments than any driver takes. The limit keeps the checks among them quick.
pub const MOST_ARGUMENTS: usize = 4096;

impl Context<'_, '_> {
    /// Opens the current kernel's settings, unless it has a section that they would generate.
    pub fn open_config(&mut self, op: &PseudoOp, is_generated: fn(&str) -> bool) -> Result<usize, Problem> {
        let index = self.kernel(op)?;
        let own = self.program.sections_of(Owner::Kernel(index));
        if let Some((_, raw)) =
            own.iter().find(|(_, section)| section.role == Role::Data && is_generated(&section.name))
        {
            let name = raw.name.split(' ').next().unwrap_or_default();
            return Err(op.error(&format!("generates `{name}`, which this kernel has already")));
        }
        self.go_to(op, Owner::Kernel(index), CONFIG, Role::Settings).map(|()| index)
    }

    /// Opens a section of the current kernel that its settings would otherwise generate.
    pub fn open_raw(&mut self, op: &PseudoOp, name: &str) -> Result<(), Problem> {
        let owner = Owner::Kernel(self.kernel(op)?);
        op.require(self.program.find(owner, CONFIG).is_none(), "is generated from this kernel's configuration")?;
        self.enter(owner, name, Role::Data);
        Ok(())
    }

    pub fn is_configured(&self, index: usize) -> bool {
        self.program.find(Owner::Kernel(index), CONFIG).is_some()
    }
}
