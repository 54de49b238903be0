// Searches each line of the input for a pattern, as logcat does from Android 11.
// Usage: search PATTERN ROUNDS. It prints how many lines match, and the CPU's microseconds for a line.
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <regex>
#include <string>
#include <vector>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const std::regex pattern(argv[1]);
  const long rounds = std::atol(argv[2]);
  std::vector<std::string> messages;
  for (std::string message; std::getline(std::cin, message, '\0');) messages.push_back(message);

  long matches = 0;
  const std::clock_t start = std::clock();
  for (long round = 0; round < rounds; round++) {
    for (const std::string& message : messages) {
      matches += std::regex_search(message.data(), message.data() + message.size(), pattern);
    }
  }
  const double micros = 1e6 * (std::clock() - start) / CLOCKS_PER_SEC;
  std::cout << matches / rounds << " " << micros / rounds / messages.size() << "\n";
}
