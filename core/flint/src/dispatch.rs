//! What both machines share: how invocations become threads, what a thread starts with, and memory.

use crate::Error;
use crate::buffers::sizes_index;
use crate::ir::REGISTER_BYTES;
use opscope_model::limits::{STEPS, TOO_MANY_STEPS};

/// The bytes of `r0` that hold the workgroup's x, y and z, as the hardware's dispatcher fills them.
pub const GROUP_ID_BYTES: [u32; 3] = [4, 24, 28];
/// After `r0` come each lane's x within the workgroup, then each y, then each z.
pub const LOCAL_ID_REGISTER: u32 = 1;
/// The registers that a SIMD8 thread starts with.
pub const PAYLOAD_REGISTERS: u32 = LOCAL_ID_REGISTER + 3;

/// The lanes that a mask has.
pub fn lanes_in(mut mask: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros())?;
        mask &= mask - 1;
        Some(lane)
    })
}

pub fn first_lanes(count: u32) -> u32 {
    !u32::MAX.unbounded_shl(count)
}

/// One run of a program.
pub struct Dispatch<'a> {
    buffers: &'a mut [Vec<u32>],
    /// By table index, the first buffer that has it.
    table: Vec<usize>,
    /// The surface after the buffers.
    sizes: Vec<u32>,
    steps: usize,
}

pub struct Grid<'a> {
    pub workgroup_size: [u32; 3],
    pub lanes: u32,
    /// The invocations along x.
    pub count: u32,
    /// By buffer, its index in the binding table.
    pub table_indices: &'a [usize],
}

/// Runs one thread, given the words of its first registers and its enabled lanes.
type RunThread<'a> = &'a mut dyn FnMut(&mut Dispatch, &[u32], u32) -> Result<(), Error>;

impl Grid<'_> {
    pub fn run(&self, buffers: &mut [Vec<u32>], run_thread: RunThread) -> Result<(), Error> {
        let mut table = vec![0; sizes_index(self.table_indices)];
        self.table_indices.iter().enumerate().rev().for_each(|(buffer, index)| table[*index] = buffer);
        let sizes = table.iter().map(|buffer| buffers.get(*buffer).map_or(0, |words| 4 * words.len() as u32)).collect();
        let mut dispatch = Dispatch { buffers, table, sizes, steps: 0 };
        let (lanes, ids) = (self.lanes as usize, (LOCAL_ID_REGISTER * REGISTER_BYTES / 4) as usize);
        let mut payload = vec![0; ids + 3 * lanes];
        let [width, height, depth] = self.workgroup_size;
        for group in 0..self.count.div_ceil(width) {
            payload[GROUP_ID_BYTES[0] as usize / 4] = group;
            let [mut x, mut y, mut z] = [0; 3];
            while z < depth {
                let mut enabled = 0;
                for lane in 0..lanes {
                    enabled |= u32::from(z < depth && x < self.count - group * width) << lane;
                    (payload[ids + lane], payload[ids + lanes + lane], payload[ids + 2 * lanes + lane]) = (x, y, z);
                    x = (x + 1) % width;
                    y = (y + u32::from(x == 0)) % height;
                    z = z.saturating_add(u32::from(x == 0 && y == 0));
                }
                match enabled {
                    0 => dispatch.count_steps(1, 0)?,
                    _ => run_thread(&mut dispatch, &payload, enabled)?,
                }
            }
        }
        for (alias, index) in self.table_indices.iter().enumerate().take(dispatch.buffers.len()) {
            if dispatch.table[*index] != alias {
                dispatch.buffers[alias] = dispatch.buffers[dispatch.table[*index]].clone();
            }
        }
        Ok(())
    }
}

impl Dispatch<'_> {
    pub fn count_steps(&mut self, steps: usize, line: u32) -> Result<(), Error> {
        self.steps += steps;
        if self.steps > STEPS {
            let error = Error::new(line, TOO_MANY_STEPS);
            return Err(error.noting("a loop may never end, or the count may be too large"));
        }
        Ok(())
    }

    /// The word at a byte address, if the surface has it. The address's low two bits are ignored.
    pub fn word(&mut self, table_index: usize, address: u32) -> Option<&mut u32> {
        let surface = match table_index == self.table.len() {
            true => &mut self.sizes,
            false => self.buffers.get_mut(*self.table.get(table_index)?)?,
        };
        surface.get_mut(address as usize / 4)
    }

    pub fn size(&self, table_index: usize) -> u32 {
        self.sizes.get(table_index).copied().unwrap_or(0)
    }
}
