using System;
using Tandem;

static class Hello
{
    static readonly Message<string> Chat = new Message<string>("chat");

    static void Main(string[] args)
    {
        using (Client client = Client.Connect(args[0], new ClientOptions { App = "hello", Name = "Ada" }))
        {
            Room room = client.Wait(client.JoinOrCreate("Küche"));
            room.PlayerJoined += player => Console.WriteLine($"{player.Name} is here");
            Chat.Handle(room, (from, line) => Console.WriteLine($"{from.Name}: {line}"));
            client.Wait(Chat.Send(room, Target.All, "hello"));
        }
    }
}
