package project

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/baseline"
)

func TestTheCSharpDeclarationsKeepToTheBaseline(t *testing.T) {
	var lines []string
	for _, folder := range []string{"Runtime", "Unity"} {
		err := filepath.WalkDir(root+"/sdk/csharp/"+folder, func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, ".cs") {
				lines = append(lines, publicDeclarations(read(t, path))...)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	baseline.Check(t, "csharp", lines)
}

var (
	csharpNoise = regexp.MustCompile(`(?m)^\s*(//|#).*$|(?:^|\B)\[[A-Z]\w*(\(.*\))?\] |\b(partial|async) `)
	csharpType  = regexp.MustCompile(`^(?:\w+ )*(class|struct|interface|enum) (\w+)`)
	csharpBody  = regexp.MustCompile(` ?(=>|\{|;| : (this|base)\().*`)
)

// publicDeclarations goes by indentation, and gives the first line of each, with the names of parameters: callers may use them.
func publicDeclarations(source string) (lines []string) {
	type scope struct {
		indent, members int
		kind, name      string
		public          bool
	}
	scopes := []scope{{indent: -1, public: true}}
	for line := range strings.SplitSeq(csharpNoise.ReplaceAllString(source, ""), "\n") {
		text := strings.TrimSpace(line)
		if text == "" || text == "{" {
			continue
		}
		indent := strings.Index(line, text)
		for indent <= scopes[len(scopes)-1].indent {
			scopes = scopes[:len(scopes)-1]
		}
		in := &scopes[len(scopes)-1]
		public := in.public && (strings.HasPrefix(text, "public ") || strings.HasPrefix(text, "protected ") || in.kind == "interface" || in.kind == "enum")
		found := csharpType.FindStringSubmatch(text)
		switch {
		case public && (in.kind == "enum" || found != nil && found[1] == "enum"):
			lines = append(lines, fmt.Sprintf("%s %02d %s", in.name, in.members, strings.TrimSuffix(text, ",")))
			if in.kind == "enum" {
				in.members++
			}
		case public:
			lines = append(lines, strings.TrimSpace(in.name+" "+csharpBody.ReplaceAllString(text, "")))
		}
		if found != nil {
			scopes = append(scopes, scope{indent: indent, kind: found[1], name: strings.TrimPrefix(in.name+"."+found[2], "."), public: public})
		}
	}
	return lines
}
