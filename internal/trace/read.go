package trace

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/internal/table"
)

const (
	timeColumn     = 0
	positionColumn = 1
	rotationColumn = 4

	maxCoordinate = 1e12
	// A rotation may be this far from unit length: enough for two digits, too little for angles.
	unitTolerance = 0.1
)

var columns = []table.Column{
	{Name: "t"}, {Name: "x"}, {Name: "y"}, {Name: "z"},
	{Name: "qx", Optional: true}, {Name: "qy", Optional: true}, {Name: "qz", Optional: true}, {Name: "qw", Optional: true},
}

// Read reads a CSV file with the columns t,x,y,z and optionally qx,qy,qz,qw.
// The times are seconds and never fall; two rows with one time are a jump.
func Read(path string) (*Trace, error) {
	rows, err := table.Read(path, columns...)
	if err != nil {
		return nil, err
	}
	return fromTable(path, rows)
}

// ReadDir reads the .csv files in dir, sorted by name. It is an error if there are none.
func ReadDir(dir string) ([]*Trace, error) {
	entries, err := os.ReadDir(dir)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the folder %s: %w", dir, err)
	}
	var traces []*Trace
	for _, entry := range entries {
		name := entry.Name()
		// macOS and Excel leave files such as ._run.csv and ~$run.csv beside the real one.
		isLitter := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$")
		if entry.IsDir() || isLitter || !strings.EqualFold(filepath.Ext(name), ".csv") {
			continue
		}
		trace, err := Read(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		traces = append(traces, trace)
	}
	if len(traces) == 0 {
		return nil, fmt.Errorf("%s holds no .csv files; give a folder of motion traces with the columns t,x,y,z", dir)
	}
	return traces, nil
}

func fromTable(file string, rows *table.Table) (*Trace, error) {
	rotates, err := hasRotation(file, rows)
	if err != nil {
		return nil, err
	}
	times, err := rows.Times(timeColumn)
	if err != nil {
		return nil, err
	}
	tr := &Trace{start: times[0], times: times, poses: make([]Pose, len(times)), rotates: rotates}
	for row := range times {
		times[row] -= tr.start
		if tr.poses[row], err = poseOf(rows.Row(row), rotates); err != nil {
			return nil, rows.Errorf(row, "%v", err)
		}
	}
	if tr.Duration() == 0 {
		return nil, fmt.Errorf("%s lasts no time; a motion trace needs rows at two or more values of t", file)
	}
	return tr, nil
}

func hasRotation(file string, rows *table.Table) (bool, error) {
	var missing []string
	for column := rotationColumn; column < len(columns); column++ {
		if !rows.Has(column) {
			missing = append(missing, columns[column].Name)
		}
	}
	if len(missing) > 0 && len(missing) < len(identity) {
		return false, fmt.Errorf("%s lacks %s; a rotation needs all of qx,qy,qz,qw, or none", file, strings.Join(missing, ","))
	}
	return len(missing) == 0, nil
}

func poseOf(row []float64, rotates bool) (Pose, error) {
	pose := Pose{Position: [3]float64(row[positionColumn:]), Rotation: identity}
	for i, coordinate := range pose.Position {
		if math.Abs(coordinate) > maxCoordinate {
			return Pose{}, fmt.Errorf("%s is %g, beyond the limit of %g metres", columns[positionColumn+i].Name, coordinate, maxCoordinate)
		}
	}
	if !rotates {
		return pose, nil
	}
	q := [4]float64(row[rotationColumn:])
	length := math.Sqrt(dot(q, q))
	if math.Abs(length-1) > unitTolerance {
		return Pose{}, fmt.Errorf("qx,qy,qz,qw is %g, of length %.3g; a rotation is a quaternion of length 1", q, length)
	}
	for i := range q {
		pose.Rotation[i] = q[i] / length
	}
	return pose, nil
}
