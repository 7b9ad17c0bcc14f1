package admin_test

import (
	"crypto/rand"
	"fmt"
	"log"
	"net/http"

	"github.com/tandem/tandem/admin"
	"github.com/tandem/tandem/server"
)

func ExampleNew() {
	token := rand.Text()
	srv, err := server.Start(server.Options{Listen: "127.0.0.1:0", Admin: admin.New(admin.Options{Token: token})})
	if err != nil {
		log.Fatal(err)
	}
	defer srv.Close()

	for _, offered := range []string{"a guess", token} {
		request, _ := http.NewRequest(http.MethodGet, "http://"+srv.Addr()+"/admin/api/rooms", nil)
		request.Header.Set("Authorization", "Bearer "+offered)
		request.Close = true
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			log.Fatal(err)
		}
		response.Body.Close()
		fmt.Println(response.Status)
	}
	// Output:
	// 401 Unauthorized
	// 200 OK
}
