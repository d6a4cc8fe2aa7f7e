package books

// Table is the records of one kind that a batch has asked for. Its zero value is ready to use.
type Table[Key comparable, Record any] struct {
	rows map[Key]*Row[Key, Record]
	// ordered keeps the order of asking, so that what is written does not depend on map order.
	ordered []*Row[Key, Record]
	loaded  int
}

// Row is a record, or the knowledge that there is none.
type Row[Key comparable, Record any] struct {
	Key    Key
	Record Record
	// Stored says that the database has the record, as opposed to this batch adding it.
	Stored bool

	exists, changed bool
}

// Want asks for a record, and returns it if it is loaded already. The zero key means none.
func (t *Table[Key, Record]) Want(key Key) *Record {
	var none Key
	if key == none {
		return nil
	}
	if row := t.row(key); row.exists {
		return &row.Record
	}
	return nil
}

func (t *Table[Key, Record]) row(key Key) *Row[Key, Record] {
	row := t.rows[key]
	if row == nil {
		if t.rows == nil {
			t.rows = map[Key]*Row[Key, Record]{}
		}
		row = &Row[Key, Record]{Key: key}
		t.rows[key] = row
		t.ordered = append(t.ordered, row)
	}
	return row
}

// TakeWanted returns the keys asked for since the last call. Those not then passed to Load do not exist.
func (t *Table[Key, Record]) TakeWanted() []Key {
	keys := make([]Key, 0, len(t.ordered)-t.loaded)
	for _, row := range t.ordered[t.loaded:] {
		keys = append(keys, row.Key)
	}
	t.loaded = len(t.ordered)
	return keys
}

// Load supplies a record from the database.
func (t *Table[Key, Record]) Load(key Key, record Record) {
	row := t.row(key)
	row.Record, row.Stored, row.exists = record, true, true
}

// Changes returns the stored rows that were changed, and the rows that were added.
func (t *Table[Key, Record]) Changes() (updated, added []*Row[Key, Record]) {
	for _, row := range t.ordered {
		switch {
		case row.changed && row.Stored:
			updated = append(updated, row)
		case row.changed:
			added = append(added, row)
		}
	}
	return updated, added
}

// get returns a record to read, or nil if there is none. To take a record that
// was never asked for as absent could double a payment, so that panics.
func (t *Table[Key, Record]) get(key Key) *Record {
	var none Key
	if key != none && t.rows[key] == nil {
		panic("a command read a record that it did not want")
	}
	return t.Want(key)
}

// edit returns a record to change, adding an empty one if there is none.
func (t *Table[Key, Record]) edit(b *Books, key Key) *Record {
	row := t.row(key)
	before := *row
	b.undo = append(b.undo, func() { *row = before })
	row.exists, row.changed = true, true
	return &row.Record
}
