//! How an expression is used by what surrounds it.

use cx_facts::{ExprId, Space};
use cx_record::Role;

#[derive(Clone, Copy)]
pub struct Usage {
    /// The role of its last name.
    pub role: Role,
    /// The type that it must have, which gives meaning to a literal's keys and a closure's parameters.
    pub expected: ExprId,
}

impl Usage {
    pub const READ: Self = Self { role: Role::Reference, expected: ExprId::UNKNOWN };
    pub const WRITE: Self = Self { role: Role::Write, ..Self::READ };
    pub const CALL: Self = Self { role: Role::Call, ..Self::READ };
    pub const TYPE: Self = Self { role: Role::Type, ..Self::READ };

    pub fn expecting(expected: ExprId) -> Self {
        Self { expected, ..Self::READ }
    }

    pub fn space(self) -> Space {
        if self.role == Role::Call { Space::Callable } else { Space::Value }
    }
}
