bool plugin_works();

int main() { return plugin_works() ? 0 : 1; }
