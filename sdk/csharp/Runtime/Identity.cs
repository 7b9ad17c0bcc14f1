using System;
using System.IO;
using System.Security.Cryptography;
using System.Text;

namespace Tandem
{
    /// <summary>Makes and keeps the secret for <see cref="ClientOptions.Identity"/>. Whoever has it is that player.</summary>
    public static class Identity
    {
        const string Header = "tandem-identity", Format = "1", Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

        /// <summary>Makes a secret for ClientOptions.Identity.</summary>
        public static string New()
        {
            var random = new byte[26];
            using (var source = RandomNumberGenerator.Create()) source.GetBytes(random);
            return new string(Array.ConvertAll(random, b => Digits[b % Digits.Length]));
        }

        /// <summary>
        /// The identity in a file, which every SDK can read. If that is absent or empty, a new one is put there first.
        /// Keep it in a folder of the user's own, such as Unity's persistentDataPath.
        /// </summary>
        public static string Load(string path)
        {
            var start = new char[4096];
            try
            {
                if (!File.Exists(path) || new FileInfo(path).Length == 0)
                {
                    Directory.CreateDirectory(Path.GetDirectoryName(Path.GetFullPath(path)));
                    File.AppendAllText(path, $"{Header} {Format}\n{New()}\n"); // programs that race all read the first
                }
                using (var file = new StreamReader(path, Encoding.UTF8)) Array.Resize(ref start, file.ReadBlock(start, 0, start.Length));
            }
            catch (Exception e) when (e is IOException || e is UnauthorizedAccessException || e is ArgumentException)
            {
                throw new TandemException(ErrorCode.BadRequest, "cannot use the identity file: " + e.Message);
            }
            string[] words = new string(start).Split((char[])null, StringSplitOptions.RemoveEmptyEntries);
            if (words.Length >= 2 && words[0] == Header && words[1] != Format)
                throw new TandemException(ErrorCode.BadRequest, $"{path} is in a later format than this program reads; upgrade it");
            return words.Length >= 3 && words[0] == Header ? words[2]
                : throw new TandemException(ErrorCode.BadRequest, $"{path} is not an identity file; restore it, or delete it to become a new player");
        }
    }
}
