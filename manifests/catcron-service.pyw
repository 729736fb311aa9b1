# Written by `catcron service install`. Windows runs it at each login.
from catcron.setup.service.run_key import keep_serving

keep_serving($environment)
