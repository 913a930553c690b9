//! `tabulate`: a row for each choice of the variables, or a grid.

use super::code::{Comprehension, Tabulation};
use super::{Interpreter, Result};
use crate::value::{Table, Value};

impl Interpreter {
    pub(super) fn tabulate(&mut self, tabulation: &Tabulation) -> Result<Value> {
        let (mut rows, mut headings) = (Vec::new(), tabulation.headings.clone());
        let ended = match &tabulation.edges {
            Some(corner) => {
                headings = vec![corner.clone()];
                self.fill_grid(&tabulation.rows, &mut headings, &mut rows)
            }
            None => self.iterate(&tabulation.rows.iterations, true, &mut |this| {
                let row = this.cells(&tabulation.rows)?;
                Ok(this.budget().push(&mut rows, row)?)
            }),
        };
        let has_rows = !rows.is_empty();
        let table = Table::value(headings, rows.into_iter().map(Value::list).collect(), tabulation.edges.is_some());
        ended.map(|()| table.clone()).map_err(|mut error| {
            error.0.partial = has_rows.then_some(table);
            error
        })
    }

    fn cells(&mut self, rows: &Comprehension) -> Result<Vec<Value>> {
        let cells = self.eval(&rows.body)?.snapshot(self.budget())?;
        Ok(self.items(&cells, "a row")?.to_vec())
    }

    fn fill_grid(
        &mut self,
        grid: &Comprehension,
        headings: &mut Vec<String>,
        rows: &mut Vec<Vec<Value>>,
    ) -> Result<()> {
        let (down, across) = (&grid.iterations[0], &grid.iterations[1]);
        let columns = self.all_values(across)?;
        for column in &columns {
            headings.push(self.as_text(column)?);
        }
        self.iterate(&grid.iterations[..1], true, &mut |this| {
            this.budget().reserve_items::<Value>(columns.len())?;
            let mut row = vec![this.variable_of(down)];
            let filled = columns.iter().try_for_each(|column| {
                across.variable.into_iter().for_each(|variable| this.assign(variable, column.clone()));
                let wanted = across.conditions.iter().try_fold(true, |wanted, (condition, _)| {
                    Ok::<_, super::Error>(wanted && this.condition(condition)?)
                })?;
                row.extend(if wanted { this.cells(grid)? } else { vec![Value::Nothing] });
                Ok(this.budget().step()?)
            });
            if filled.is_ok() || row.len() > 1 {
                rows.push(row);
            }
            filled
        })
    }
}
