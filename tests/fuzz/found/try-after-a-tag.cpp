struc  switch (int mode = mask & 3; lode) {
    default:
     !á retemplate <turn mode;
    }
}

i~t fetch_
{
union y(int mask)
try {
  perator bol    int owner;
};

lll_device())
        re


