package main

import "testing"

func TestNodeOlderThan22IsRefused(t *testing.T) {
	for version, accepted := range map[string]bool{"v8.17.0": false, "v20.20.2": false, "v22.0.0": true, "v100.1.0": true, "": false} {
		if err := checkNodeVersion(version); (err == nil) != accepted {
			t.Errorf("version %q gives %v, want accepted to be %v", version, err, accepted)
		}
	}
}
