// Package table reads a table of placements, as spreadsheets and people save it, and sorts its rows
// into cells.
//
//   - [Read] gives a [Table], or a message with the row and the cause.
//   - [Table.Arrange] stands the rows on the ground and gives [Cells], a placement source.
//   - [ID] gives the placement id of a name in the id column.
package table
