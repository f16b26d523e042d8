package translate_test

import (
	"fmt"
	"log"

	"github.com/sledsched/sledsched/hardware"
	"github.com/sledsched/sledsched/hardware/translate"
)

func ExampleBeaker() {
	r, err := hardware.Parse([]byte(`{memory: '>= 8 GB', cpu: {flag: [avx]}}`))
	if err != nil {
		log.Fatal(err)
	}
	result, err := translate.Beaker(r, translate.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(result.Text)
	// Output:
	// <hostRequires>
	//   <cpu>
	//     <flag op="==" value="avx"/>
	//   </cpu>
	//   <system>
	//     <memory op="&gt;=" value="7630"/>
	//   </system>
	// </hostRequires>
}

func ExampleOpenStack() {
	catalog, err := translate.ReadFlavors([]byte(`[
		{"Name": "m1.large", "VCPUs": 4, "RAM": 8192, "Disk": 80},
		{"Name": "m1.medium", "VCPUs": 2, "RAM": 4096, "Disk": 40}
	]`))
	if err != nil {
		log.Fatal(err)
	}
	for _, constraint := range []string{"memory >= 3 GiB", "memory >= 16 GiB"} {
		r, err := hardware.Parse([]byte(constraint))
		if err != nil {
			log.Fatal(err)
		}
		if result, err := translate.OpenStack(r, catalog.Entries, translate.Options{}); err != nil {
			fmt.Println(err)
		} else {
			fmt.Println(result.Name)
		}
	}
	// Output:
	// m1.medium
	// nothing in the openstack catalogue fits; the nearest is m1.large, which fails memory >= 16 GiB (actual: 8 GiB)
}

func ExampleRun() {
	r, err := hardware.Parse([]byte(`{memory: 4 GiB, tpm: {version: 2}}`))
	if err != nil {
		log.Fatal(err)
	}
	result, err := translate.Run("podman", r, nil, translate.Options{Lossy: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(result.Text)
	fmt.Println("dropped:", result.Dropped)
	// Output:
	// --memory=4g
	// dropped: [tpm.version == 2 (there is no such setting)]
}
