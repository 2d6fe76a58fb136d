//! Surefoot.
