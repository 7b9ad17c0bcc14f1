namespace Tandem.Tests
{
    /// <summary>The server's certificate is trusted by this process, and names only localhost.</summary>
    static class TlsTests
    {
        public static void AClientPlaysAndResumesOverTls()
        {
            foreach (string scheme in new[] { "https", "wss" })
                using (Client client = Connect($"{scheme}://localhost:{Runner.TlsPort}"))
                {
                    Room room = client.Wait(client.Create());
                    client.Reconnect();
                    Assert.That(client.Wait(room.Spawn("dog")).Mine, "a dog over " + scheme);
                }
        }

        public static void ACertificateForAnotherNameIsRefused()
        {
            using (Client client = Connect("wss://127.0.0.1:" + Runner.TlsPort))
            {
                TandemException error = Assert.Failure(() => client.Wait(client.Create()));
                Assert.That(error?.Code == ErrorCode.Unreachable && error.Message.Contains("certificate"), "a refusal that names the certificate, but got " + error);
            }
        }

        static Client Connect(string address) => Client.Connect(address, new ClientOptions { Transport = Transport.WebSocket });
    }
}
