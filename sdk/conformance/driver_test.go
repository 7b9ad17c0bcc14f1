package conformance

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/pipe"
)

// An sdk's run is one driver's whole life. It ends early with ctx.
type sdk struct {
	name string
	run  func(ctx context.Context, args []string, in *os.File, out, complaints io.Writer) error
}

var goSDK = inProcess("go", tandem.BestTransport)

// inProcess is tandem client, without the wait for its linking.
func inProcess(name string, transport tandem.Transport) sdk {
	return sdk{name, func(ctx context.Context, args []string, in *os.File, out, _ io.Writer) error {
		options := tandem.Options{Transport: transport}
		flags := flag.NewFlagSet(name, flag.ContinueOnError)
		flags.StringVar(&options.App, "app", "", "")
		flags.StringVar(&options.Name, "name", "", "")
		flags.StringVar(&options.Version, "app-version", "", "")
		flags.StringVar(&options.HostKey, "host-key", "", "")
		flags.StringVar(&options.Token, "token", "", "")
		if err := flags.Parse(args[1:]); err != nil {
			return err
		}
		return pipe.New(tandem.Connect(args[0], options)).Run(ctx, in, out)
	}}
}

func build(name string) (sdk, error) {
	switch name {
	case "go":
		return goSDK, nil
	case "go-websocket":
		return inProcess(name, tandem.WebSocketOnly), nil
	}
	folder, err := filepath.Abs(filepath.Join("..", name, "conformance"))
	if err != nil {
		return sdk{}, err
	}
	if output, err := exec.Command(filepath.Join(folder, "build")).CombinedOutput(); err != nil {
		return sdk{}, fmt.Errorf("cannot build the driver of %q: %w\n%s", name, err, output)
	}
	return sdk{name, func(ctx context.Context, args []string, in *os.File, out, complaints io.Writer) error {
		cmd := exec.CommandContext(ctx, filepath.Join(folder, "run"), args...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = in, out, complaints, time.Second
		return cmd.Run()
	}}, nil
}

var chosenSDKs = sync.OnceValues(func() (sdks []sdk, err error) {
	names := cmp.Or(os.Getenv("TANDEM_TEST_SDKS"), "go")
	if names == "all" {
		names = "go,js,c,csharp"
	}
	for name := range strings.SplitSeq(names, ",") {
		built, err := build(strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		sdks = append(sdks, built)
	}
	return sdks, nil
})

// A cast gives a scenario's clients their SDKs, in the order of their first lines and then round again.
type cast []sdk

func (c cast) String() string {
	var names []string
	for _, s := range c {
		names = append(names, s.name)
	}
	return strings.Join(names, "+")
}

// casts has each chosen SDK alone, and each rotation of them all and Go.
func casts(t *testing.T) (alone, mixed []cast) {
	sdks, err := chosenSDKs()
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range sdks {
		alone = append(alone, cast{s})
	}
	if !slices.ContainsFunc(sdks, func(s sdk) bool { return s.name == goSDK.name }) {
		sdks = append(slices.Clone(sdks), goSDK)
	}
	for i := 0; i < len(sdks) && len(sdks) > 1; i++ {
		mixed = append(mixed, slices.Concat(sdks[i:], sdks[:i]))
	}
	return alone, mixed
}
