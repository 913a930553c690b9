//! A plain rectangle of letters, on which the naive versions work.

pub type Cell = (i32, i32);

pub const ORTHOGONAL: [Cell; 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
pub const DIAGONAL: [Cell; 4] = [(1, 1), (1, -1), (-1, 1), (-1, -1)];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board(pub Vec<Vec<char>>);

pub fn beyond(cell: Cell, direction: Cell, steps: i32) -> Cell {
    (cell.0 + steps * direction.0, cell.1 + steps * direction.1)
}

impl Board {
    /// A space off the board.
    pub fn at(&self, (row, column): Cell) -> char {
        self.0.get(row as usize).and_then(|row| row.get(column as usize)).copied().unwrap_or(' ')
    }

    pub fn with(&self, changes: &[(Cell, char)]) -> Board {
        let mut board = self.clone();
        changes.iter().for_each(|&((row, column), letter)| board.0[row as usize][column as usize] = letter);
        board
    }

    pub fn cells(&self, letters: &str) -> Vec<Cell> {
        let all = (0..self.0.len() as i32).flat_map(|row| (0..self.0[0].len() as i32).map(move |column| (row, column)));
        all.filter(|&cell| letters.contains(self.at(cell))).collect()
    }

    pub fn typed(&self, ruleset: &str) -> String {
        format!("{ruleset}(\"{}\")", self.0.iter().map(String::from_iter).collect::<Vec<_>>().join("\",\""))
    }
}
