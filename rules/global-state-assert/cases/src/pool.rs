use std::sync::Mutex;

static LEASES: Mutex<Vec<u32>> = Mutex::new(Vec::new());

pub struct Pool {
    waiting: Vec<u32>,
}

pub fn open() -> Pool {
    Pool { waiting: Vec::new() }
}

impl Pool {
    pub fn lease(&mut self, id: u32) {
        LEASES.lock().unwrap().push(id);
        self.waiting.push(id);
    }

    pub fn leased(&self) -> usize {
        LEASES.lock().unwrap().len()
    }

    pub fn queued(&self) -> usize {
        self.waiting.len()
    }
}
