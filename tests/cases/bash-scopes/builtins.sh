fill() {
  declare -gA table=() count
  printf -v line %s text
  getopts ab option
}
