package hardware_test

import (
	"fmt"
	"log"

	"github.com/sledsched/sledsched/hardware"
)

func Example() {
	r, err := hardware.Parse([]byte(`
memory: '>= 16 GiB'
cpu:
  flag: [avx512f]
disk:
  - size: '>= 100 GB'
`))
	if err != nil {
		log.Fatal(err)
	}
	machine := &hardware.Facts{
		Memory: new(int64(64 << 30)),
		CPU:    hardware.CPU{Flags: []string{"avx", "avx2"}},
	}
	result := r.Match(machine)
	for _, failure := range result.Failed {
		fmt.Println(failure)
	}
	fmt.Println("this would do:", r.Without(result.Failed))
	// Output:
	// cpu.flag contains avx512f (actual: avx, avx2)
	// disk[0].size >= 100 GB (actual: unknown)
	// this would do: memory >= 16 GiB
}

func ExampleParse_mistake() {
	_, err := hardware.Parse([]byte("cpu:\n  cores: '=> 8'\n"))
	fmt.Println(err)
	// Output: line 2, column 10: cpu.cores: "=>" is not an operator; write '>= 8'
}

func ExampleParseFacts() {
	machine, err := hardware.ParseFacts([]byte(`{"tpm": {"version": "2.0"}, "disk": [{"size": "1 TB"}]}`))
	if err != nil {
		log.Fatal(err)
	}
	r, err := hardware.Parse([]byte(`["tpm.version >= 2", "disk[0].size > 500 GiB"]`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Matches(&machine))
	// Output: true
}

func ExampleRequirement_Contradictions() {
	r, err := hardware.Parse([]byte("and:\n  - memory: '> 8 GiB'\n  - memory: '< 4 GiB'\n"))
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range r.Contradictions() {
		fmt.Printf("line %d: %s\n", e.Line, e.Message)
	}
	// Output: line 3: no machine can meet memory > 8 GiB and memory < 4 GiB
}

func ExampleParseSize() {
	fmt.Println(hardware.ParseSize("1.5 GiB"))
	fmt.Println(hardware.ParseSize("16G"))
	// Output:
	// 1610612736 <nil>
	// 0 the unit "G" could mean powers of 1000 or of 1024; write 16 GiB or 16 GB
}
